//! What came of loading one choice of drivers, with its faults as data rather than as warnings.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::protocol::{Call, Step, Subject};
use crate::profile::{self, Device, Loader, Platform, Profile};
use crate::text::shortened;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trial {
    /// Why no worker ran, in which case nothing was learned.
    pub start_error: Option<String>,
    pub loader: Option<Loader>,
    pub loader_error: Option<String>,
    /// Known only for a lone driver that gave no platform.
    pub opening: Option<Opening>,
    #[serde(deserialize_with = "platforms")]
    pub platforms: Vec<Platform>,
    pub incidents: Vec<Incident>,
}

/// What came of opening a library directly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Driver,
    OtherLibrary,
    /// In the dynamic linker's words.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub conduct: Conduct,
    pub stage: Stage,
    pub platform: Option<usize>,
    /// Its index in that platform.
    pub device: Option<usize>,
    /// Completes "The driver …", and names the call.
    pub account: String,
    pub last_words: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conduct {
    Crashed,
    Hung,
    /// It returned an error, or a reply that cannot be right.
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Loading,
    ListingDevices,
    Querying,
    /// Creating a context, or building a kernel in it.
    Working,
}

impl Incident {
    pub(super) fn new(step: Step, conduct: Conduct, how: &str, last_words: Option<&str>) -> Self {
        let stage = match step.call {
            Call::Start | Call::ListPlatforms => Stage::Loading,
            Call::ListDevices => Stage::ListingDevices,
            Call::CreateContext | Call::BuildKernel => Stage::Working,
            Call::DescribeLoader
            | Call::AskLayer
            | Call::FindLibrary
            | Call::Query(_)
            | Call::ListImageFormats => Stage::Querying,
        };
        let (platform, device) = match step.subject {
            Subject::Loader => (None, None),
            Subject::Platform(platform) => (Some(platform), None),
            Subject::Device(platform, device) => (Some(platform), Some(device)),
        };
        let last_words = last_words.map(|line| shortened(line, 200).into());
        Self { conduct, stage, platform, device, account: format!("{how} in {}", step.call), last_words }
    }

    /// Whether it would have ended or frozen a program.
    pub fn is_fatal(&self) -> bool {
        self.conduct != Conduct::Failed
    }
}

impl Trial {
    pub fn fatal(&self) -> Option<&Incident> {
        self.incidents.iter().find(|incident| incident.is_fatal())
    }

    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }
}

/// Platforms are written as in a profile, so the profile's reader reads them.
fn platforms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Platform>, D::Error> {
    let platforms = serde_json::Value::deserialize(deserializer)?;
    let file =
        serde_json::json!({"format": profile::FORMAT, "version": profile::VERSION, "platforms": platforms});
    Profile::from_json(&file.to_string()).map(|profile| profile.platforms).map_err(D::Error::custom)
}
