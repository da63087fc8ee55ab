//! Saving files: ask where, write off the UI thread, and always say how it went.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::host::Wanted;
use crate::profile::Profile;
use crate::store;

impl App {
    pub fn save_selected_device(&mut self) {
        if let Some(at) = self.selected_or_complain().and_then(|key| self.workspace.device(key)) {
            let (name, profile) = (at.device.name().to_owned(), at.profile.only(&[at.position]));
            self.save_profile(&name, Arc::new(profile));
        }
    }

    pub fn save_selected_source(&mut self) {
        match self.workspace.selected_source().cloned() {
            Some(source) => self.save_profile(&format!("{} profile", source.title), source.profile),
            None => self.notices.fail("There is nothing to save yet."),
        }
    }

    pub fn save_profile(&mut self, name: &str, profile: Arc<Profile>) {
        self.save_as("Save profile", store::file_name(name, "json"), move || profile.to_json().into_bytes());
    }

    pub fn save_as(
        &mut self,
        title: &'static str,
        file_name: String,
        content: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) {
        self.ask_new_file(title, file_name, |app, path| app.write(path, content, |_, _| {}));
    }

    pub fn ask_new_file(
        &mut self,
        title: &'static str,
        file_name: String,
        then: impl FnOnce(&mut App, PathBuf) + 'static,
    ) {
        self.ask_path(title, Wanted::NewFile(file_name), |app, mut paths| {
            if let Some(path) = paths.pop() {
                then(app, path);
            }
        });
    }

    /// `saved` runs only if the file was written.
    pub fn write(
        &mut self,
        path: PathBuf,
        content: impl FnOnce() -> Vec<u8> + Send + 'static,
        saved: impl FnOnce(&mut App, PathBuf) + Send + 'static,
    ) {
        self.jobs.run(
            move || store::save(&path, &content()).map(|()| path),
            |app, written| match written {
                Ok(path) => {
                    app.notices.tell(format!("Saved {}", path.display()));
                    saved(app, path);
                }
                Err(error) => app.notices.fail(format!("Not saved: {error}")),
            },
        );
    }
}
