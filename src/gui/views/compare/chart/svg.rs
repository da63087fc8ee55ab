//! Writes a picture as SVG. Its words stay text, which can be searched and edited. It knows the shapes that a
//! chart has: filled rectangles, dashes and text.

use egui::epaint::{RectShape, TextShape};
use egui::{Align, Color32, FontFamily, Shape};
use quick_xml::escape::escape;

use super::picture::Picture;

/// The window's font, and then those that are no wider.
const FONTS: &str = "Inter, 'Segoe UI', Roboto, Helvetica, Arial, 'Liberation Sans', sans-serif";

pub fn write(Picture { shapes, size, background, .. }: Picture) -> Vec<u8> {
    let (width, height, background) = (size.x, size.y, hex(background));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{background}\"/>\n"
    );
    add(&mut svg, &shapes.into_iter().map(|clipped| clipped.shape).collect::<Vec<_>>());
    (svg + "</svg>\n").into_bytes()
}

fn add(svg: &mut String, shapes: &[Shape]) {
    let are_dashes_of_one_line = |a: &Shape, b: &Shape| matches!((a, b), (Shape::LineSegment { stroke: a, .. }, Shape::LineSegment { stroke: b, .. }) if a == b);
    for run in shapes.chunk_by(are_dashes_of_one_line) {
        match &run[0] {
            Shape::Vec(shapes) => add(svg, shapes),
            Shape::Rect(shape) if shape.fill != Color32::TRANSPARENT => *svg += &rectangle(shape),
            Shape::Text(shape) => *svg += &text(shape),
            Shape::LineSegment { stroke, .. } => {
                let (path, colour) = (run.iter().filter_map(dash).collect::<String>(), hex(stroke.color));
                *svg += &format!(
                    "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\"/>\n",
                    stroke.width
                );
            }
            _ => {}
        }
    }
}

fn hex(colour: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
}

fn dash(shape: &Shape) -> Option<String> {
    let Shape::LineSegment { points: [from, to], .. } = shape else { return None };
    Some(format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y))
}

fn rectangle(RectShape { rect, corner_radius, fill, .. }: &RectShape) -> String {
    let (x, y, width, height) = (rect.left(), rect.top(), rect.width(), rect.height());
    let (radius, fill) = (f32::from(corner_radius.nw).min(width.min(height) / 2.0), hex(*fill));
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius:.1}\" fill=\"{fill}\"/>\n"
    )
}

fn text(shape: &TextShape) -> String {
    let job = &shape.galley.job;
    let Some(format) = job.sections.first().map(|section| &section.format) else { return String::new() };
    let own_colour = Some(format.color).filter(|colour| *colour != Color32::PLACEHOLDER);
    let fill = hex(shape.override_text_color.or(own_colour).unwrap_or(shape.fallback_color));
    let weight = if format.font_id.family == FontFamily::Proportional { "" } else { " font-weight=\"600\"" };
    let line = |row: &egui::epaint::text::PlacedRow| {
        let place = row.rect().translate(shape.pos.to_vec2());
        let (x, anchor) = if job.halign == Align::Max {
            (place.right(), " text-anchor=\"end\"")
        } else {
            (place.left(), "")
        };
        let (y, size) = (place.top() + row.glyphs.first()?.pos.y, format.font_id.size);
        // XML has no way to write these two.
        let words = row.text().replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        let words = escape(&words);
        Some(format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" fill=\"{fill}\"{weight}{anchor}>{words}</text>\n"
        ))
    };
    shape.galley.rows.iter().filter_map(line).collect()
}
