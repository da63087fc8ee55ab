//! Bundled profiles, so that there is something to try on a machine without OpenCL.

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
