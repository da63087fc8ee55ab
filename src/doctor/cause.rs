//! Every cause that the Doctor can report. Scripts rely on the ids, so they never change.

use super::diagnosis::Link;

macro_rules! causes {
    ($($cause:ident $id:literal $link:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cause { $($cause),* }

        impl Cause {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$cause),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$cause => $id),* }
            }

            /// The link that it usually breaks. A finding can name another with `Finding::at`.
            pub fn link(self) -> Link {
                match self { $(Self::$cause => Link::$link),* }
            }
        }
    };
}

causes! {
    DisplayOnlyAdapter "display-only-adapter" Hardware,
    GpuReserved "gpu-reserved" Hardware,
    NoKernelDriver "no-kernel-driver" Hardware,
    GpuNotPassedIn "gpu-not-passed-in" Hardware,
    NodeMissing "node-missing" Hardware,
    NodeDenied "node-denied" Hardware,
    NoNvidiaUvm "no-nvidia-uvm" Hardware,
    Container "container" Hardware,
    Wsl "wsl" Hardware,
    NoWorker "no-worker" Loader,
    NoLoader "no-loader" Loader,
    LoaderFault "loader-fault" Loader,
    NoUnversionedLoader "no-unversioned-loader" Loader,
    CondaLoader "conda-loader" Loader,
    LoaderChosen "loader-chosen" Loader,
    Layers "layers" Loader,
    LayerMissing "layer-missing" Loader,
    NoEntries "no-entries" Entry,
    EntryUnreadable "entry-unreadable" Entry,
    EntryStrayCharacters "entry-stray-characters" Entry,
    DuplicateEntry "duplicate-entry" Entry,
    EntriesHidden "entries-hidden" Entry,
    VariableIgnored "variable-ignored" Entry,
    VariableMisread "variable-misread" Entry,
    GpuWithoutDriver "gpu-without-driver" Entry,
    NvidiaEntryMissing "nvidia-entry-missing" Entry,
    RegistryStale "registry-stale" Entry,
    RegistryDisabled "registry-disabled" Entry,
    Flatpak "flatpak" Entry,
    Snap "snap" Entry,
    LibraryMissing "library-missing" Library,
    DependencyMissing "dependency-missing" Library,
    WrongArchitecture "wrong-architecture" Library,
    LibraryShadowed "library-shadowed" Library,
    LibraryUnloadable "library-unloadable" Library,
    NotADriver "not-a-driver" Library,
    NvidiaVersionsDiffer "nvidia-versions-differ" Library,
    DriverCrashes "driver-crashes" Library,
    DriverHangs "driver-hangs" Library,
    DriverFails "driver-fails" Platform,
    NoPlatform "no-platform" Platform,
    DriverVanishes "driver-vanishes" Platform,
    DriversClash "drivers-clash" Platform,
    PlatformEmpty "platform-empty" Device,
    RusticlOff "rusticl-off" Device,
    DevicesHidden "devices-hidden" Device,
    GpuNotOffered "gpu-not-offered" Device,
    DeviceUnusable "device-unusable" Device,
    ListedTwice "listed-twice" Device,
    NoDevice "no-device" Device,
    KernelFails "kernel-fails" Kernel,
}

impl serde::Serialize for Cause {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
