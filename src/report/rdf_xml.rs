//! A tree of RDF nodes, and its form as RDF/XML with one property on each line.
//!
//! Any text may go in. Characters that XML forbids are spelled out, and quick-xml escapes the rest.

use std::io;

use quick_xml::Writer;
use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::html::spell_noncharacters;
use crate::text::printable;

const NAMESPACE: &str = "urn:clscope:report:1#";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

/// The properties of one blank node, each a predicate with its object.
#[derive(Default)]
pub struct Node(Vec<(&'static str, Object)>);

enum Object {
    Text(String),
    Typed {
        datatype: &'static str,
        value: String,
    },
    /// Refers to the node that has this device number.
    Link {
        device: usize,
    },
    Nested {
        class: &'static str,
        device: Option<usize>,
        node: Node,
    },
}

impl Node {
    fn with(mut self, predicate: &'static str, object: Object) -> Self {
        self.0.push((predicate, object));
        self
    }

    pub fn text(self, predicate: &'static str, text: &str) -> Self {
        self.with(predicate, Object::Text(spell_noncharacters(&printable(text))))
    }

    pub fn texts(self, predicate: &'static str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        texts.into_iter().fold(self, |node, text| node.text(predicate, text.as_ref()))
    }

    pub fn typed(self, predicate: &'static str, datatype: &'static str, value: impl ToString) -> Self {
        self.with(predicate, Object::Typed { datatype, value: value.to_string() })
    }

    pub fn link(self, predicate: &'static str, device: usize) -> Self {
        self.with(predicate, Object::Link { device })
    }

    pub fn about(device: usize) -> Self {
        Self::default().link("of", device)
    }

    pub fn add(&mut self, predicate: &'static str, class: &'static str, node: Self) {
        self.0.push((predicate, Object::Nested { class, device: None, node }));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds the node that links to this device number refer to.
    pub fn add_device(&mut self, device: usize, node: Self) {
        self.0.push(("device", Object::Nested { class: "Device", device: Some(device), node }));
    }

    /// Writes the node as an element that is indented by `depth` steps.
    fn write(&self, xml: &mut Xml, class: &str, device: Option<usize>, depth: usize) -> io::Result<()> {
        let id = device.map(node_id);
        let element = xml.create_element(class).with_attributes(id.as_deref().map(|id| ("rdf:nodeID", id)));
        element.write_inner_content(|xml| {
            for (predicate, object) in &self.0 {
                new_line(xml, depth + 1)?;
                let property = xml.create_element(*predicate);
                match object {
                    Object::Text(text) => {
                        property.write_text_content(BytesText::from_escaped(partial_escape(text)))
                    }
                    Object::Typed { datatype, value } => property
                        .with_attribute(("rdf:datatype", format!("{XSD}{datatype}").as_str()))
                        .write_text_content(BytesText::new(value)),
                    Object::Link { device } => {
                        property.with_attribute(("rdf:nodeID", node_id(*device).as_str())).write_empty()
                    }
                    Object::Nested { class, device, node } => {
                        property.write_inner_content(|xml| node.write(xml, class, *device, depth + 1))
                    }
                }?;
            }
            new_line(xml, depth)
        })?;
        Ok(())
    }

    /// The whole file, with this node as its report.
    pub fn document(&self) -> String {
        let mut xml = Writer::new(Vec::new());
        self.write_document(&mut xml).expect("writing to memory does not fail");
        String::from_utf8(xml.into_inner()).expect("only text was written")
    }

    fn write_document(&self, xml: &mut Xml) -> io::Result<()> {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        new_line(xml, 0)?;
        let root = xml.create_element("rdf:RDF").with_attributes([("xmlns:rdf", RDF), ("xmlns", NAMESPACE)]);
        root.write_inner_content(|xml| {
            new_line(xml, 0)?;
            self.write(xml, "Report", None, 0)?;
            new_line(xml, 0)
        })?;
        new_line(xml, 0)
    }
}

type Xml = Writer<Vec<u8>>;

/// The writer's own indenting would put a property and its node's class on separate lines.
fn new_line(xml: &mut Xml, depth: usize) -> io::Result<()> {
    xml.write_event(Event::Text(BytesText::from_escaped(format!("\n{}", "  ".repeat(depth)))))
}

fn node_id(device: usize) -> String {
    format!("device{device}")
}
