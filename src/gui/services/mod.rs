//! Work that belongs to no single view: probing this machine, opening files and remembering the settings.
//! Each service keeps its own tasks, and the app polls it in every frame.

pub mod live;
pub mod opening;
pub mod references;
pub mod settings;
