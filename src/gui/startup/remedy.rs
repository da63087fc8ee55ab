//! What to do about a window that cannot open.

/// How far the window came.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Display,
    Graphics,
}

/// The names that Debian, Fedora and Arch give to one package.
type Package = [&'static str; 3];
const SYSTEMS: [(&str, &str); 3] =
    [("Debian, Ubuntu", "apt install"), ("Fedora", "dnf install"), ("Arch", "pacman -S")];

/// Loaded by the windowing crates at run time, so the system's linker never reports them missing.
type Library = (&'static str, Package);

const XKB: Library = ("libxkbcommon.so.0", ["libxkbcommon0", "libxkbcommon", "libxkbcommon"]);
const X11: &[Library] = &[
    ("libX11.so.6", ["libx11-6", "libX11", "libx11"]),
    ("libX11-xcb.so.1", ["libx11-xcb1", "libX11-xcb", "libx11"]),
    ("libxcb.so.1", ["libxcb1", "libxcb", "libxcb"]),
    ("libXcursor.so.1", ["libxcursor1", "libXcursor", "libxcursor"]),
    ("libXi.so.6", ["libxi6", "libXi", "libxi"]),
    ("libXrender.so.1", ["libxrender1", "libXrender", "libxrender"]),
    XKB,
    ("libxkbcommon-x11.so.0", ["libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"]),
];
const WAYLAND: &[Library] = &[
    ("libwayland-client.so.0", ["libwayland-client0", "libwayland-client", "wayland"]),
    ("libwayland-egl.so.1", ["libwayland-egl1", "libwayland-egl", "wayland"]),
    XKB,
];
const GL: &[Library] = &[
    ("libGL.so.1", ["libgl1", "libglvnd-glx", "libglvnd"]),
    ("libEGL.so.1", ["libegl1", "libglvnd-egl", "libglvnd"]),
];
const MESA: Package = ["libgl1-mesa-dri libglx-mesa0 libegl-mesa0", "mesa-dri-drivers mesa-libGL", "mesa"];

pub fn for_failure_at(stage: Stage) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return match stage {
            Stage::Display => "The system gave it no window. Start it from a desktop session.",
            Stage::Graphics => {
                "It needs OpenGL 2.0. Install the graphics driver from the maker of your GPU. \
                 In a virtual machine or a remote desktop, turn on 3D acceleration."
            }
        }
        .into();
    }
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let display = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") { WAYLAND } else { X11 };
    // SAFETY: these are the system's libraries that the window loads itself. They are never unloaded.
    let loads = |name: &str| unsafe { libloading::Library::new(name) }.map(std::mem::forget).is_ok();
    on_free_desktops(stage, display, loads)
}

fn on_free_desktops(stage: Stage, display: &[Library], loads: impl Fn(&str) -> bool) -> String {
    let graphics = if stage == Stage::Graphics { GL } else { &[] };
    let (names, packages): (Vec<&str>, Vec<Package>) =
        display.iter().chain(graphics).copied().filter(|(name, _)| !loads(name)).unzip();
    if !names.is_empty() {
        return format!("It cannot load {}. To mend that:{}", names.join(", "), install_lines(&packages));
    }
    match stage {
        Stage::Display => {
            "The display cannot be used. Check DISPLAY and WAYLAND_DISPLAY; over SSH, connect with `ssh -X`."
                .into()
        }
        Stage::Graphics => format!(
            "It found no working OpenGL driver. Restart the machine if the graphics driver was just updated. \
             Otherwise install your GPU's driver, or Mesa's:{}",
            install_lines(&[MESA])
        ),
    }
}

fn install_lines(packages: &[Package]) -> String {
    let line = |(index, (system, install)): (usize, &(&str, &str))| {
        let mut names: Vec<&str> = packages.iter().map(|package| package[index]).collect();
        names.dedup();
        format!("\n    {system}: sudo {install} {}", names.join(" "))
    };
    SYSTEMS.iter().enumerate().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_missing_is_named() {
        let remedy = on_free_desktops(Stage::Display, X11, |name| !name.starts_with("libX11"));
        assert!(remedy.starts_with("It cannot load libX11.so.6, libX11-xcb.so.1. "), "{remedy}");
        assert!(
            remedy.contains("apt install libx11-6 libx11-xcb1\n") && remedy.ends_with("pacman -S libx11")
        );
    }

    #[test]
    fn opengl_is_not_blamed_for_a_display_that_cannot_be_reached() {
        let remedy = on_free_desktops(Stage::Display, WAYLAND, |name| !name.contains("GL"));
        assert!(remedy.contains("DISPLAY") && !remedy.contains("install"), "{remedy}");
    }

    #[test]
    fn the_debian_package_depends_on_every_library() {
        let control = include_str!("../../../packaging/linux/control");
        let depends = control.lines().find_map(|line| line.strip_prefix("Depends: ")).unwrap();
        for (library, [package, ..]) in [X11, WAYLAND, GL].concat() {
            assert!(depends.split(", ").any(|name| name == package), "{library}");
        }
    }
}
