//! Bundled profiles, so that there is something to try on a machine without OpenCL.

use std::sync::LazyLock;

use crate::profile::Profile;

const SAMPLES: [&str; 5] = [
    include_str!("../../assets/samples/intel-gen9.json"),
    include_str!("../../assets/samples/radeon-r9-fury.json"),
    include_str!("../../assets/samples/amd-barts.json"),
    include_str!("../../assets/samples/pocl.json"),
    include_str!("../../assets/samples/rusticl.json"),
];

pub fn samples() -> Vec<Profile> {
    SAMPLES.iter().map(|json| Profile::from_json(json).expect("a test opens every sample")).collect()
}

/// One profile for each reference device. They are read on the first call, so make it off the UI thread.
pub fn references() -> &'static [Profile] {
    static ALL: LazyLock<Vec<Profile>> = LazyLock::new(samples);
    &ALL
}
