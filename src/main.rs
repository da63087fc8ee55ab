//! clscope: a desktop inspector for OpenCL devices. `docs/architecture.md` is the map.

mod catalog;
mod import;
mod json;
mod profile;
mod text;

fn main() {
    let path = std::env::args().nth(2).unwrap_or_default();
    let progress = import::Progress::default();
    match import::read_file(path.as_ref(), &progress).and_then(|bytes| import::profile(&bytes, &progress)) {
        Ok(profile) => print!("{}", profile.to_json()),
        Err(error) => {
            eprintln!("{path}: {error}");
            std::process::exit(2)
        }
    }
}
