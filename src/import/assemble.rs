//! Sorts the fields of a text dump into platforms and devices.

use std::collections::HashMap;

use super::Progress;
use super::labels::{Found, Meaning};
use super::names::first_word;
use super::scan::{self, Field, Place};
use super::values::{self, End};
use crate::catalog::{Kind, Prop, Scope};
use crate::json::Extra;
use crate::profile::{Certainty, Device, Platform, Profile, Reading, Record, UnreadLine, Value};
use crate::text::{counted, parse_integer, shortened};

/// The most lines that one device keeps as not understood.
const UNREAD_LIMIT: usize = 1000;
/// How many lines of chatter may interrupt something that then goes on.
const CHATTER_LIMIT: usize = 3;

/// How a dialect arranges a device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// It starts with `first` and ends with the extensions.
    Fixed { first: Prop, lists_span_lines: bool },
    /// Any order, and the same for each device.
    HomeMade,
}

/// What one dialect made of a text.
#[derive(Default)]
pub struct Assembled {
    pub profile: Profile,
    /// The dump gave a count of zero or an error, so having no device is its answer.
    pub explains_absence: bool,
    /// How many lines after the last label were not understood.
    pub trailing_lines: usize,
    /// How many labels had a value that could not be read.
    pub unreadable_values: usize,
}

pub fn assemble(
    text: &str,
    layout: Layout,
    find: impl Fn(&str, Place) -> Option<Found>,
    progress: &Progress,
) -> Assembled {
    let mut assembler = Assembler {
        layout,
        result: Assembled::default(),
        drafts: Vec::new(),
        run: Run::default(),
        current: None,
        device: None,
        list: None,
        pending: Vec::new(),
        skipping: Skipping::Nothing,
    };
    scan::fields(text, find, progress, |field| assembler.take(field));
    assembler.finish()
}

pub fn unread_line(line: u64, text: &str) -> UnreadLine {
    UnreadLine { line, text: shortened(text.trim(), 2000).into(), extra: Extra::new() }
}

#[derive(Default)]
struct Draft {
    platform: Platform,
    /// What "Number of devices" said.
    announced: Option<usize>,
    /// The dump has come to this platform's devices.
    entered: bool,
}

/// One run of the printing program.
#[derive(Default)]
struct Run<'a> {
    first_platform: usize,
    announced: Option<usize>,
    /// Whether its platform numbers start at 0 or 1.
    first_number: Option<usize>,
    named_platform: Option<usize>,
    /// The suffix and device index on the last raw line.
    tag: Option<(&'a str, &'a str)>,
}

/// The device being read, which is the last one of the current platform.
#[derive(Default)]
struct OpenDevice {
    first: Option<Prop>,
    last: Option<Prop>,
}

/// The last value, where following lines may add to it.
#[derive(Clone, Copy)]
struct OpenList {
    prop: Prop,
    /// Only another label shows that it is complete.
    open_ended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Skipping {
    Nothing,
    OfflineDevices,
    RepeatedNames { platform: bool, devices: u64 },
}

struct Assembler<'a> {
    layout: Layout,
    result: Assembled,
    drafts: Vec<Draft>,
    run: Run<'a>,
    current: Option<usize>,
    device: Option<OpenDevice>,
    list: Option<OpenList>,
    /// Lines that are part of the device only if more of it follows.
    pending: Vec<UnreadLine>,
    skipping: Skipping,
}

impl<'a> Assembler<'a> {
    fn take(&mut self, field: Field<'a>) {
        let Some(meaning) = field.meaning else { return self.unlabelled(field) };
        if self.skips(meaning) {
            return;
        }
        let count =
            || parse_integer(first_word(field.value).0).filter(|_| !field.cut).map(|count| count as usize);
        match meaning {
            Meaning::Common(_) if !self.is_amid_device() => return self.unlabelled(field),
            Meaning::Value(prop) | Meaning::Common(prop) => self.value(prop, field),
            Meaning::Numbers(props) => self.several(props[0], field, |text| {
                let (numbers, rest) = values::numbers(text, &['x', '/', '.']);
                let parts = props.iter().copied().zip(numbers.iter().map(|number| Value::Int(*number)));
                (numbers.len() == props.len()).then(|| (parts.collect(), rest.trim_start_matches("pixels")))
            }),
            Meaning::Split(prop, split) => self.several(prop, field, split),
            Meaning::Heading(prop) if values::failure(field.value).is_some() => self.value(prop, field),
            Meaning::Flag(prop, bit) => match values::boolean(field.value).zip(self.device_record()) {
                Some(((is_set, rest), record)) => {
                    values::set_flag(record, prop, bit, is_set);
                    self.understood(field, rest);
                }
                None => self.unreadable(field),
            },
            Meaning::Dimension(index) => {
                let (sizes, rest) = values::numbers(field.value, &[]);
                let set = |(size, record): (&u64, _)| values::set_dimension(record, index, *size, field.cut);
                match sizes.first().zip(self.device_record()).is_some_and(set) {
                    true => self.understood(field, rest),
                    false => self.unreadable(field),
                }
            }
            Meaning::Heading(_) | Meaning::Group(_) => {
                self.understood(field, values::after_remark(field.value))
            }
            Meaning::Nothing => self.understood(field, ""),
            Meaning::Unknown => self.keep_unread(field.line, field.whole),
            Meaning::PlatformCount => {
                self.end_run();
                self.run.announced = count();
                self.result.explains_absence |= first_word(field.value).0 == "0";
            }
            Meaning::DeviceCount => {
                self.close_device();
                let index = self.enter_platform(true);
                self.drafts[index].announced = count();
                self.result.explains_absence |= count() == Some(0);
                if let Some((failure, _)) = values::failure(field.value) {
                    self.abort(field.line, &format!("the devices could not be listed: {failure}"));
                }
            }
            Meaning::OfflineDeviceCount => {
                self.close_device();
                self.skipping = Skipping::OfflineDevices;
                self.result.profile.warn("AMD's offline devices are compiler targets and were left out");
            }
            Meaning::PlatformNumber => {
                self.close_device();
                let first = *self.run.first_number.get_or_insert(count().unwrap_or(0).min(1));
                self.run.named_platform = count().and_then(|number| number.checked_sub(first));
            }
            Meaning::Tag => return self.tag(field),
            Meaning::Loader(part) => {
                self.close_device();
                if !field.cut && values::failure(field.value).is_none() {
                    part.set(&mut self.result.profile.origin.loader, field.value);
                }
            }
            Meaning::TrialContext => {
                self.close_device();
                let found =
                    field.value.split_once("Success (").and_then(|(_, n)| parse_integer(first_word(n).0));
                self.skipping =
                    Skipping::RepeatedNames { platform: found.is_some(), devices: found.unwrap_or(0) };
            }
            Meaning::End => self.close_device(),
            Meaning::Abort => {
                self.abort(field.line, &format!("the dump stops with {}", shortened(field.whole, 200)))
            }
        }
        self.result.trailing_lines = 0;
    }

    fn skips(&mut self, meaning: Meaning) -> bool {
        use Skipping::{Nothing, OfflineDevices, RepeatedNames};
        let (skipping, skips) = match (self.skipping, meaning) {
            (RepeatedNames { platform: true, devices }, Meaning::Value(Prop::CL_PLATFORM_NAME)) => {
                (RepeatedNames { platform: false, devices }, true)
            }
            (RepeatedNames { devices: devices @ 1.., .. }, Meaning::Value(Prop::CL_DEVICE_NAME)) => {
                (RepeatedNames { platform: false, devices: devices - 1 }, true)
            }
            (OfflineDevices, Meaning::Value(Prop::CL_PLATFORM_NAME) | Meaning::PlatformCount) => {
                (Nothing, false)
            }
            (OfflineDevices, Meaning::Loader(_) | Meaning::End) => (Nothing, false),
            (OfflineDevices, _) => (OfflineDevices, true),
            _ => (Nothing, false),
        };
        self.skipping = skipping;
        skips
    }

    fn abort(&mut self, line: u64, why: &str) {
        self.close_device();
        self.result.explains_absence = true;
        self.result.profile.warnings.push(format!("line {line}: {why}"));
    }

    fn tag(&mut self, field: Field<'a>) {
        let tag = field.label.trim_matches(['[', ']']).rsplit_once('/').unwrap_or_default();
        let previous = self.run.tag.replace(tag);
        if previous != Some(tag) {
            self.close_device();
        }
        // With `--prop`, the suffix alone shows that another platform's devices begin.
        let is_only_platform = previous.is_none() && self.drafts.len() == self.run.first_platform + 1;
        if tag.1 != "*" && previous.is_none_or(|(suffix, _)| suffix != tag.0) && !is_only_platform {
            self.open_platform();
        }
        if !field.value.is_empty() {
            self.keep_unread(field.line, field.value);
        }
    }

    fn value(&mut self, prop: Prop, field: Field) {
        if matches!(self.layout, Layout::Fixed { first, .. } if first == prop) {
            self.close_device();
            self.open_device();
        }
        let is_home_made = self.layout == Layout::HomeMade;
        let is_list = !matches!(prop.kind, Kind::Text(_)) && values::empty(prop).is_some();
        let read = match values::empty(prop) {
            _ if is_home_made && (is_source_code(prop, field.value) || is_misfiled_version(prop, field)) => {
                None
            }
            // The items may follow on lines of their own.
            Some(blank) if is_home_made && is_list && field.value.is_empty() => {
                Some((Reading::Known(blank, Certainty::PARTIAL), ""))
            }
            _ => values::read(prop, field.value, field.cut),
        };
        let Some((reading, rest)) = read else {
            return match prop.scope() {
                _ if field.value.is_empty() => {}
                Scope::Platform if !field.cut && !is_home_made => {
                    let text = shortened(field.whole, 100);
                    self.result
                        .profile
                        .warnings
                        .push(format!("line {}: \"{text}\" was not understood", field.line));
                }
                _ => self.unreadable(field),
            };
        };
        let open_ended = match (&reading, self.layout) {
            (_, Layout::Fixed { lists_span_lines: false, .. }) => false,
            (Reading::Known(Value::Words(words), _), _) => is_home_made && words.len() < 2,
            (Reading::Known(Value::Flags(_) | Value::Ints(_), _), _) => is_home_made,
            _ => true,
        };
        if self.place(prop, reading, field) {
            self.understood(field, rest);
            self.list = is_list.then_some(OpenList { prop, open_ended });
        }
    }

    fn several(
        &mut self,
        blamed: Prop,
        field: Field,
        split: impl Fn(&str) -> Option<(Vec<(Prop, Value)>, &str)>,
    ) {
        if values::failure(field.value).is_some() {
            return self.value(blamed, field);
        }
        let (text, end) = End::of(field.value, field.cut);
        let Some((parts, rest)) = split(text) else { return self.unreadable(field) };
        for (prop, value) in parts {
            self.place(prop, Reading::Known(value, end.certainty()), field);
        }
        self.understood(field, rest);
    }

    /// Puts a reading in its platform or device. A property that comes again starts the next one.
    fn place(&mut self, prop: Prop, reading: Reading, field: Field) -> bool {
        if prop.scope() == Scope::Platform {
            return self.place_in_platform(prop, reading, field.cut);
        }
        let (first, last) = self.device.as_ref().map_or((None, None), |device| (device.first, device.last));
        let is_home_made = self.layout == Layout::HomeMade;
        let reading = match (self.open_record().and_then(|record| record.get(prop)), reading) {
            (None, reading) => reading,
            // Some printers give each flag a line of its own.
            (
                Some(Reading::Known(Value::Flags(earlier), _)),
                Reading::Known(Value::Flags(bits), certainty),
            ) if is_home_made && last == Some(prop) => Reading::Known(
                Value::Flags(earlier | bits),
                if certainty == Certainty::PARTIAL && bits == 0 { Certainty::Exact } else { certainty },
            ),
            // This may be the start of a longer label.
            (Some(_), _) if field.cut => return false,
            (Some(earlier), reading) => {
                let leads = first == Some(prop) || prop == Prop::CL_DEVICE_NAME;
                if !leads && *earlier == reading {
                    return true;
                }
                if leads || !is_home_made {
                    self.close_device();
                } else {
                    self.unreadable(field);
                    return false;
                }
                reading
            }
        };
        self.device_record().map(|record| record.insert(prop, reading));
        if let Some(device) = &mut self.device {
            (device.first, device.last) = (device.first.or(Some(prop)), Some(prop));
        }
        true
    }

    fn place_in_platform(&mut self, prop: Prop, reading: Reading, cut: bool) -> bool {
        self.close_device();
        self.run.named_platform = None;
        let takes_it = |draft: &Draft| !draft.entered && draft.platform.properties.get(prop).is_none();
        let index = match self.current {
            Some(index) if takes_it(&self.drafts[index]) => index,
            Some(_) if cut => return false,
            _ => self.open_platform(),
        };
        self.drafts[index].platform.properties.insert(prop, reading);
        true
    }

    fn open_platform(&mut self) -> usize {
        self.return_to_named_platform();
        self.drafts.push(Draft::default());
        *self.current.insert(self.drafts.len() - 1)
    }

    /// clinfo describes all platforms first, and then names each again before its devices.
    fn return_to_named_platform(&mut self) {
        const FARTHEST: usize = 64;
        let Some((last, earlier)) = self.drafts.split_last() else { return };
        let name = last.platform.properties.text(Prop::CL_PLATFORM_NAME);
        if self.current != Some(earlier.len()) || last.entered || last.platform.properties.iter().count() != 1
        {
            return;
        }
        let is_meant = |draft: &Draft| {
            !draft.entered && name.is_some() && draft.platform.properties.text(Prop::CL_PLATFORM_NAME) == name
        };
        let from = self.run.first_platform.max(earlier.len().saturating_sub(FARTHEST));
        if let Some(index) = (from..earlier.len()).find(|index| is_meant(&earlier[*index])) {
            self.drafts.pop();
            self.current = Some(index);
        }
    }

    /// The platform that devices now go to. A second count of devices means a second platform.
    fn enter_platform(&mut self, is_count: bool) -> usize {
        self.return_to_named_platform();
        let numbered =
            self.run.named_platform.take().and_then(|number| self.run.first_platform.checked_add(number));
        let index = match numbered.filter(|index| *index < self.drafts.len()).or(self.current) {
            Some(index) if !(is_count && self.drafts[index].entered) => index,
            _ => self.open_platform(),
        };
        self.drafts[index].entered = true;
        *self.current.insert(index)
    }

    fn end_run(&mut self) {
        self.close_device();
        self.return_to_named_platform();
        let found = self.drafts.len() - self.run.first_platform;
        if let Some(announced) = self.run.announced.filter(|announced| *announced > found) {
            let announced = counted(announced, "platform");
            self.result.profile.warn(format!("the dump announces {announced} and describes {found}"));
        }
        self.run = Run { first_platform: self.drafts.len(), ..Run::default() };
        self.current = None;
    }

    fn open_device(&mut self) {
        let index = self.enter_platform(false);
        self.drafts[index].platform.devices.push(Device::default());
        self.device = Some(OpenDevice::default());
        self.pending.clear();
    }

    fn open(&mut self) -> Option<&mut Device> {
        self.device.as_ref()?;
        self.drafts[self.current?].platform.devices.last_mut()
    }

    fn open_record(&mut self) -> Option<&mut Record> {
        self.open().map(|device| &mut device.properties)
    }

    /// The open device's record, or that of a new one.
    fn device_record(&mut self) -> Option<&mut Record> {
        if self.device.is_none() {
            self.open_device();
        }
        self.open_record()
    }

    fn is_amid_device(&mut self) -> bool {
        self.pending.len() <= CHATTER_LIMIT && self.open_record().is_some_and(|record| !is_complete(record))
    }

    /// What follows a device is not part of it, but for the last words of a program that died in it.
    fn close_device(&mut self) {
        let mut trailing = std::mem::take(&mut self.pending);
        let is_home_made = self.layout == Layout::HomeMade;
        if let Some(device) = self.open() {
            match is_home_made {
                true => trailing.retain(|unread| unread.text.contains("CL_")),
                false => trailing.truncate(if is_complete(&device.properties) { 0 } else { CHATTER_LIMIT }),
            }
            device.unread_lines.extend(trailing);
        }
        (self.device, self.list) = (None, None);
    }

    fn list_reading(&mut self, change: impl FnOnce(Prop, &mut Value, &mut Certainty) -> bool) -> bool {
        let (Some(OpenList { prop, .. }), Some(index)) = (self.list, self.current) else { return false };
        let record = match prop.scope() {
            Scope::Platform => Some(&mut self.drafts[index].platform.properties),
            _ => self.open_record(),
        };
        let Some((mut reading, record)) = record.and_then(|record| Some((record.remove(prop)?, record)))
        else {
            return false;
        };
        let changed = match &mut reading {
            Reading::Known(value, certainty) => change(prop, value, certainty),
            Reading::Failed(_) => false,
        };
        record.insert(prop, reading);
        changed
    }

    fn unlabelled(&mut self, field: Field) {
        let gap = self.result.trailing_lines;
        let extended = gap <= CHATTER_LIMIT
            && self.list_reading(|prop, value, certainty| {
                let extended = values::extend(prop, value, certainty, field.whole, field.cut);
                if !extended && gap == 0 {
                    values::doubt_extensions(prop, value, certainty, field.whole);
                }
                extended
            });
        if extended {
            self.list = self.list.map(|list| OpenList { open_ended: true, ..list });
            self.keep_pending();
            self.result.trailing_lines = 0;
            return;
        }
        self.result.trailing_lines += 1;
        if self.device.is_some() && self.pending.len() <= UNREAD_LIMIT {
            self.pending.push(unread_line(field.line, field.whole));
        }
    }

    fn understood(&mut self, field: Field, rest: &str) {
        self.list = None;
        self.keep_pending();
        if rest.contains(char::is_alphanumeric) {
            self.keep_unread(field.line, rest);
        }
    }

    fn unreadable(&mut self, field: Field) {
        self.result.unreadable_values += 1;
        self.keep_unread(field.line, field.whole);
    }

    fn keep_unread(&mut self, line: u64, text: &str) {
        self.pending.push(unread_line(line, text));
        self.keep_pending();
    }

    fn keep_pending(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        if let Some(device) = self.open().filter(|device| device.unread_lines.len() <= UNREAD_LIMIT) {
            device.unread_lines.extend(pending);
        }
    }

    fn finish(mut self) -> Assembled {
        if self.list.is_some_and(|list| list.open_ended) {
            self.list_reading(|_, value, certainty| {
                if *certainty == Certainty::Exact {
                    let is_list = !matches!(value, Value::QueueFamilies(_));
                    *certainty = if is_list { Certainty::PARTIAL } else { Certainty::PossiblyCut };
                }
                true
            });
        }
        self.end_run();
        drop_excerpts(&mut self.drafts);
        let profile = &mut self.result.profile;
        for Draft { mut platform, announced, .. } in self.drafts {
            drop_blank_lists(&mut platform.properties);
            platform.devices.iter_mut().for_each(|device| drop_blank_lists(&mut device.properties));
            platform.devices.retain(|device| !device.properties.is_empty());
            let found = platform.devices.len();
            if let Some(announced) = announced.filter(|announced| *announced > found) {
                let (name, announced) = (platform.name(), counted(announced, "device"));
                profile.warnings.push(format!("{name} announces {announced} and the dump describes {found}"));
            }
            for device in &mut platform.devices {
                if announced.is_some() && !is_complete(&device.properties) {
                    let name = device.name();
                    profile
                        .warnings
                        .push(format!("the dump of {name} is incomplete; what it lacks is unknown"));
                }
                if device.unread_lines.len() > UNREAD_LIMIT {
                    device.unread_lines.truncate(UNREAD_LIMIT);
                    let name = device.name();
                    profile
                        .warnings
                        .push(format!("only the first {UNREAD_LIMIT} unread lines of {name} were kept"));
                }
            }
            if found > 0 || !platform.properties.is_empty() {
                profile.platforms.push(platform);
            }
        }
        self.result
    }
}

/// Both clinfo programs print the extensions last.
fn is_complete(record: &Record) -> bool {
    record.get(Prop::CL_DEVICE_EXTENSIONS).is_some()
}

/// A format string or a constant's definition, in the source of a printer rather than its output.
fn is_source_code(prop: Prop, value: &str) -> bool {
    parse_integer(first_word(value).0) == Some(prop.code.into())
        || ["%s", "\\n", "<<", ");", "\","].iter().any(|code| value.contains(code))
}

/// A device's version starts with "OpenCL"; under a loosely worded label, anything else is the driver's.
fn is_misfiled_version(prop: Prop, field: Field) -> bool {
    prop == Prop::CL_DEVICE_VERSION && !field.label.starts_with("CL_") && !field.value.starts_with("OpenCL")
}

/// A list that is empty and partial says nothing.
fn drop_blank_lists(record: &mut Record) {
    let is_blank = |prop, reading: &Reading| matches!(reading, Reading::Known(value, Certainty::PARTIAL) if Some(value) == values::empty(prop).as_ref());
    let blank: Vec<Prop> =
        record.iter().filter(|(prop, reading)| is_blank(*prop, reading)).map(|(prop, _)| prop).collect();
    for prop in blank {
        record.remove(prop);
    }
}

/// People quote lines of a dump beside it. Those are beyond its count of devices, and add nothing to it.
fn drop_excerpts(drafts: &mut Vec<Draft>) {
    let is_excerpt = |part: &Record, whole: &Record| {
        part.iter().all(|(prop, _)| {
            part.certainty(prop) != Some(Certainty::Exact) || part.get(prop) == whole.get(prop)
        }) && part.iter().count() < whole.iter().count()
    };
    let (mut platforms, mut devices) = (HashMap::new(), HashMap::new());
    for Draft { platform, announced, .. } in drafts.iter() {
        let Some(announced) = announced else { continue };
        platforms.entry(platform.name().to_owned()).or_insert_with(|| platform.properties.clone());
        for device in platform.devices.iter().take(*announced) {
            devices.entry(device.name().to_owned()).or_insert_with(|| device.properties.clone());
        }
    }
    if devices.is_empty() {
        return;
    }
    drafts.retain_mut(|Draft { platform, announced, .. }| {
        let mut position = 0..;
        platform.devices.retain(|device| {
            let record = &device.properties;
            let is_quoted = match record.get(Prop::CL_DEVICE_NAME) {
                Some(_) => devices.get(device.name()).is_some_and(|whole| is_excerpt(record, whole)),
                None => record.iter().count() < 10,
            };
            position.next() < *announced || !(is_quoted || record.iter().count() < 2)
        });
        let is_quoted =
            platforms.get(platform.name()).is_some_and(|whole| is_excerpt(&platform.properties, whole));
        announced.is_some() || !platform.devices.is_empty() || !is_quoted
    });
}
