//! Bundled profiles, so that there is something to try on a machine without OpenCL.

use super::app::App;
use super::commands::View;
use super::workspace::Place;
use crate::source::samples;

impl App {
    pub fn show_samples(&mut self, reveal: bool) {
        self.jobs.run(samples, move |app, samples| {
            let first =
                |app: &App| app.workspace.sources().find(|it| it.place == Place::Sample).map(|it| it.id);
            if first(app).is_none() {
                for profile in samples {
                    let title = profile.name.clone().unwrap_or_default();
                    app.workspace.put(Place::Sample, &title, profile);
                }
            }
            if let Some(first) = first(app).filter(|_| reveal) {
                app.workspace.reveal(first);
                app.view = View::Inspect;
            }
        });
    }
}
