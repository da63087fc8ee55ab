//! A diagnosis that can be posted in public.
//!
//! The facts are rewritten and then judged as usual, so no sentence needs to know. Every struct is taken apart
//! in full, so that a new field does not compile until it has been decided here.

use std::path::PathBuf;

use super::diagnosis::Diagnosis;
use super::facts::{Conda, Driver, Facts, Gpu, LibraryFile, Node, Nvidia, Pair, Shadow, System};
use super::judge;
use crate::probe::drivers::{Entry, Place};
use crate::probe::loader::Rules;
use crate::probe::trial::{Incident, Opening, Trial};
use crate::profile::anonymous::{Anonymiser, has_stand_in};

pub fn judge_anonymously(facts: &Facts) -> Diagnosis {
    let mut diagnosis = judge(&facts.anonymous());
    // Whoever ran a fix with a made-up path in it would break the entry.
    for finding in &mut diagnosis.findings {
        finding.command.take_if(|command| has_stand_in(command));
        finding.otherwise.take_if(|other| has_stand_in(&other.command));
    }
    diagnosis
}

impl Facts {
    /// Paths that were equal stay equal, so the same causes are found.
    pub(super) fn anonymous(&self) -> Self {
        let mut copy = self.clone();
        Scrubber::default().facts(&mut copy);
        copy
    }
}

#[derive(Default)]
struct Scrubber(Anonymiser);

impl Scrubber {
    fn facts(&mut self, facts: &mut Facts) {
        let Facts {
            system,
            variables,
            gpus,
            nodes,
            nvidia,
            bare,
            rules,
            misreading: _,
            isolates: _,
            lacks_unversioned_loader: _,
            layers,
            layer_fault,
            missing_layers,
            conda,
            system_entries,
            drivers,
            together,
            pairs,
            shadows,
        } = facts;
        self.system(system);
        // Their names are clscope's own.
        variables.iter_mut().for_each(|(name, value)| self.variable(name, value));
        gpus.iter_mut().flatten().for_each(|gpu| self.gpu(gpu));
        for Node { path, accessible: _, group_id: _, group, lists_user: _ } in nodes {
            self.0.path(path);
            self.messages(group);
        }
        let Nvidia { module_version, library } = nvidia;
        module_version.iter_mut().for_each(|version| self.0.version(version));
        self.paths(library);
        let Rules { kind: _, settings: _, vendors, layers: folder_of_layers } = rules;
        self.paths([vendors].into_iter().chain(folder_of_layers));
        missing_layers.iter_mut().for_each(|layer| self.0.path(layer));
        if let Some(Conda { prefix, in_use: _, entries }) = conda {
            self.paths([prefix]);
            entries.iter_mut().for_each(|entry| self.entry(entry));
        }
        system_entries.iter_mut().for_each(|entry| self.entry(entry));
        drivers.iter_mut().chain(layers).for_each(|driver| self.driver(driver));
        layer_fault.iter_mut().for_each(|incident| self.incident(incident));
        let pairs = pairs.iter_mut().map(|Pair { drivers: _, trial }| trial);
        [bare, together].into_iter().chain(pairs).for_each(|trial| self.trial(trial));
        for Shadow { driver: _, variable: _, culprits, others, files } in shadows {
            self.paths([culprits, others, files].into_iter().flatten());
        }
    }

    fn system(&mut self, system: &mut System) {
        let System { os: _, name, distribution, codename, architecture: _, is_root: _, enclosures: _ } =
            system;
        self.messages([name].into_iter().chain(distribution).chain(codename));
    }

    fn variable(&mut self, name: &str, value: &mut String) {
        if ["OCL_ICD_", "OPENCL_", "LD_"].iter().any(|start| name.starts_with(start)) {
            return self.0.path(value);
        }
        // As in `radeonsi:0`.
        let mut parts: Vec<String> =
            value.split(|c| c == ':' && name == "RUSTICL_ENABLE").map(String::from).collect();
        self.messages(&mut parts);
        *value = parts.join(":");
    }

    fn gpu(&mut self, Gpu { address, vendor: _, model: _, name, kernel_driver, render_node }: &mut Gpu) {
        self.messages([address, kernel_driver].into_iter().flatten());
        name.iter_mut().for_each(|name| self.0.product_name(name));
        render_node.iter_mut().for_each(|node| self.0.path(node));
    }

    fn driver(&mut self, Driver { entry, editable: _, file, dependency, alone }: &mut Driver) {
        self.entry(entry);
        self.paths(
            [file, dependency].into_iter().flatten().map(|LibraryFile { path, architecture: _ }| path),
        );
        self.trial(alone);
    }

    fn entry(&mut self, Entry { place, library }: &mut Entry) {
        match place {
            Place::File(path) => self.paths([path]),
            Place::Variable(name) => self.0.message(name),
            Place::Registry { key, enabled: _ } => self.0.path(key),
            Place::Adapter(name) => self.0.product_name(name),
        }
        match library {
            Ok(library) => self.0.path(library),
            Err(why) => self.0.message(why),
        }
    }

    fn trial(
        &mut self,
        Trial { start_error, loader, loader_error, opening, platforms, incidents }: &mut Trial,
    ) {
        loader.iter_mut().for_each(|loader| self.0.loader(loader));
        platforms.iter_mut().for_each(|platform| self.0.platform(platform));
        self.messages([start_error, loader_error].into_iter().flatten());
        match opening {
            Some(Opening::Failed(error)) => self.0.message(error),
            Some(Opening::Driver | Opening::OtherLibrary) | None => {}
        }
        incidents.iter_mut().for_each(|incident| self.incident(incident));
    }

    fn incident(&mut self, incident: &mut Incident) {
        let Incident { conduct: _, stage: _, platform: _, device: _, account, last_words } = incident;
        self.messages([account].into_iter().chain(last_words));
    }

    fn messages<'a>(&mut self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| self.0.message(text));
    }

    fn paths<'a>(&mut self, paths: impl IntoIterator<Item = &'a mut PathBuf>) {
        for path in paths {
            let mut text = path.to_string_lossy().into_owned();
            self.0.path(&mut text);
            *path = text.into();
        }
    }
}
