//! This machine's devices, read in the background and shown as they arrive.

use super::app::App;
use super::workspace::Place;

use crate::profile::Profile;

impl App {
    pub fn refresh(&mut self) {
        if std::mem::replace(&mut self.probing, true) {
            return;
        }
        let (probe, post) = (self.host.probe.clone(), self.jobs.post());
        // On a refresh the old list stays until the new one is whole, so that the page does not jump.
        let is_first = self.workspace.at(&Place::Live).is_none();
        let mut show_early = move |profile: Profile| {
            if is_first && profile.devices().next().is_some() {
                post.send(|app| app.put_live(profile));
            }
        };
        self.jobs.run(
            move || probe(&mut show_early),
            move |app, profile| {
                app.probing = false;
                if is_first && profile.devices().next().is_none() {
                    app.show_samples(false);
                } else if !is_first {
                    app.notices.tell("Read this machine's devices again");
                }
                app.put_live(profile);
            },
        );
    }

    fn put_live(&mut self, profile: Profile) {
        self.workspace.put(Place::Live, "This machine", profile);
    }
}
