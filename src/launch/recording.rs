//! Collects what a program and its children used, and turns it into the program's needs.

use std::fs;
use std::io;
use std::process::Command;

use tempfile::TempPath;

use crate::catalog::{Prop, Scope, Unit};
use crate::check::Needs;
use crate::check::needs::Rule;
use crate::check::query::{Query, Vocabulary};
use crate::layer::usage::{LOG_VARIABLE, Use};
use crate::profile::badges::Badge;

const GATE: &str = "\
    What one run used. Other input may use more, and a program that asks the device first may make do with less.";
const UNSEEN: &str = " It loaded programs as binaries or IL, and what their kernels use was not seen.";
const REFUSED: &str = " Some of its calls were refused, and what they asked for is not among these needs.";

/// A file that the layer writes to. It is no `Scratch`, since it must outlast the Ctrl-C that ends the program.
pub struct Recording(TempPath);

impl Recording {
    /// Makes the program that `command` starts under the layer write to a new recording.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let file = tempfile::Builder::new().prefix("clscope-usage-").tempfile()?.into_temp_path();
        command.env(LOG_VARIABLE, &file);
        Ok(Self(file))
    }

    /// The needs so far, under the program's name. `None` if it used nothing that a device could lack.
    pub fn needs(&self, name: &str) -> io::Result<Option<Needs>> {
        let mut uses = Vec::new();
        for used in String::from_utf8_lossy(&fs::read(&self.0)?).lines().filter_map(Use::parse) {
            used.join(&mut uses);
        }
        Ok(needs_of(name, &uses))
    }

    /// Why recorded needs may not be all of the program's.
    pub fn gaps(needs: &Needs) -> Option<&str> {
        Some(needs.gate.as_ref()?.strip_prefix(GATE)?.trim()).filter(|gaps| !gaps.is_empty())
    }
}

fn needs_of(name: &str, uses: &[Use]) -> Option<Needs> {
    let mut asked: Vec<(bool, String)> = uses.iter().filter_map(condition).chain(sides(uses)).collect();
    // In one order, whichever thread or process was first: features, the chief amounts, and then the rest.
    asked.sort_by_key(|(warning, text)| {
        (*warning, text.starts_with("CL_"), text.contains(">="), text.clone())
    });
    asked.dedup_by(|later, earlier| later.1 == earlier.1);
    let rules = asked.into_iter().filter_map(|(warning, text)| {
        let query = Query::parse(&text, &Vocabulary::default()).ok()?;
        Some(Rule { warning, ..query.to_needs(name)?.rules.pop()? })
    });
    let rules: Vec<Rule> = rules.collect();
    let gaps = [(Use::Binary, UNSEEN), (Use::Refused, REFUSED)].into_iter().filter(|it| uses.contains(&it.0));
    let gate: String = [GATE].into_iter().chain(gaps.map(|it| it.1)).collect();
    rules.iter().any(|rule| !rule.warning).then(|| Needs {
        name: name.into(),
        gate: Some(gate),
        rules,
        ..Needs::default()
    })
}

/// In the words of a query, and whether it is only a warning.
fn condition(used: &Use) -> Option<(bool, String)> {
    let text = match used {
        Use::Amount { code, amount } => {
            let prop = Prop::with_code(Scope::Device, *code)?;
            let name = match prop {
                Prop::CL_DEVICE_GLOBAL_MEM_SIZE => "memory",
                Prop::CL_DEVICE_MAX_MEM_ALLOC_SIZE => "allocation",
                Prop::CL_DEVICE_LOCAL_MEM_SIZE => "local_memory",
                Prop::CL_DEVICE_MAX_WORK_GROUP_SIZE => "work_group_size",
                _ => prop.name,
            };
            format!("{name} >= {amount}{}", if prop.unit == Unit::Bytes { " B" } else { "" })
        }
        Use::Badge(label) => Badge::named(label)?.key(),
        Use::Extension(name) | Use::Lookup(name) => format!("extensions has {name}"),
        Use::Feature(name) => format!("opencl_c_features has {name}"),
        // A device of that version may give 1.2 as its OpenCL C, and still takes 3.0.
        Use::Language(major @ 3.., minor) | Use::Function(major, minor) => {
            format!("opencl >= {major}.{minor}")
        }
        Use::Language(major, minor) => format!("opencl_c >= {major}.{minor}"),
        Use::NewerLanguage => "opencl >= 2.0".into(),
        Use::Side { .. } | Use::Binary | Use::Refused => return None,
    };
    // Libraries choose such functions by what the platform has, and have an older way too.
    Some((matches!(used, Use::Function(..) | Use::Lookup(_)), text))
}

fn sides(uses: &[Use]) -> Option<(bool, String)> {
    let length = |wanted: usize| {
        uses.iter().find_map(|used| match used {
            Use::Side { dimension, length } if *dimension == wanted => Some(*length),
            _ => None,
        })
    };
    let [x, y, z] = [0, 1, 2].map(|dimension| length(dimension).unwrap_or(1));
    ([x, y, z] != [1; 3]).then(|| (false, format!("max_work_item_sizes >= {x}x{y}x{z}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_use_becomes_a_rule_that_the_library_can_ask() {
        let amount = |prop: Prop, amount| Use::Amount { code: prop.code, amount };
        let badges =
            ["FP64", "FP16", "Images", "64-bit atomics", "Sub-groups", "Pipes", "Device enqueue", "SPIR-V"];
        let more = [
            "SVM coarse",
            "SVM fine",
            "Out-of-order queues",
            "Work-group collectives",
            "Generic address space",
        ];
        let mut uses: Vec<Use> =
            badges.iter().chain(&more).map(|label| Use::Badge((*label).into())).collect();
        uses.extend([
            amount(Prop::CL_DEVICE_GLOBAL_MEM_SIZE, (3 << 30) + 1),
            amount(Prop::CL_DEVICE_MAX_CONSTANT_ARGS, 9),
            amount(Prop::CL_DEVICE_IMAGE2D_MAX_WIDTH, 640),
            Use::Side { dimension: 1, length: 16 },
            Use::Extension("cl_acme_unheard_of".into()),
            Use::Feature("__opencl_c_int64".into()),
            Use::Lookup("cl_khr_command_buffer".into()),
            Use::Language(2, 0),
            Use::Language(3, 0),
            Use::Function(2, 1),
        ]);
        let needs = needs_of("tide", &uses).unwrap();
        assert_eq!(needs.rules.len(), uses.len(), "{:#?}", needs.rules);
        assert_eq!(Needs::from_json(&needs.to_json()).unwrap(), needs);
        let query = Query::of_needs(&needs).unwrap().to_needs("tide").unwrap();
        assert_eq!(query.rules.len(), uses.len() - 2, "the warnings decide nothing");
        assert_eq!(needs_of("tide", &[Use::Function(2, 0)]), None);
    }
}
