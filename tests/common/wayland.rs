//! A real Wayland desktop of the test's own: sway, a session bus, and the desktop portal with its GTK dialogs.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::screen::{Running, eventually};
use super::{needs, needs_program, run};

const NOBODY: u32 = 65534;
const GTK_PORTAL: &str = "org.freedesktop.impl.portal.desktop.gtk";

/// Each window draws its own title bar, as under GNOME.
const SWAY: &str = "xwayland disable
swaybg_command -
swaynag_command -
output * resolution 1280x820
for_window [app_id=\".*\"] floating enable, border csd
";

/// It lists no services, so it starts nothing that could outlive the test.
const BUS: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:runtime=yes</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"#;

#[derive(Debug, PartialEq)]
pub struct Toplevel {
    pub app_id: String,
    pub title: String,
}

pub struct Wayland {
    /// In the order of their start.
    servers: Vec<Running>,
    folder: TempDir,
}

fn needs_service(name: &str) -> Option<PathBuf> {
    let places = ["/usr/libexec", "/usr/lib"].map(|folder| Path::new(folder).join(name));
    needs(name, places.into_iter().find(|program| program.is_file()))
}

impl Wayland {
    pub fn start() -> Option<Self> {
        for program in ["sway", "swaymsg", "wtype", "wl-copy", "dbus-daemon", "dbus-send"] {
            needs_program(program)?;
        }
        let (portal, dialogs) =
            (needs_service("xdg-desktop-portal")?, needs_service("xdg-desktop-portal-gtk")?);
        // Not under TMPDIR, which may be too long for a socket's path, or closed to sway's user.
        let mut desktop = Self { servers: Vec::new(), folder: TempDir::new_in("/tmp").unwrap() };
        desktop.start_compositor();
        desktop.start_bus();
        desktop.start_portal(&portal, &dialogs);
        Some(desktop)
    }

    fn start_compositor(&mut self) {
        let mut sway = self.command("sway");
        let config = self.write("sway.conf", SWAY);
        // Without the flag sway will not start beside NVIDIA's driver, even to draw in software.
        sway.arg("--unsupported-gpu").arg("--config").arg(&config).env_remove("WAYLAND_DISPLAY");
        sway.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman");
        // sway does not run as root.
        if self.folder.path().metadata().unwrap().uid() == 0 {
            for path in [self.folder.path(), &config] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        self.serve(&mut sway);
        eventually("sway", || self.ask_sway("get_version"));

        // Windows get the focus only while there is a keyboard. This one stays, waiting for text that never comes.
        self.serve(self.command("wtype").arg("-").stdin(Stdio::piped()));
        eventually("a keyboard", || self.ask_sway("get_inputs")?.get(0).map(drop));
    }

    fn start_bus(&mut self) {
        let config = self.write("bus.conf", BUS);
        self.serve(self.command("dbus-daemon").arg("--nofork").arg("--config-file").arg(config));
        self.wait_for_name("org.freedesktop.DBus");
    }

    fn start_portal(&mut self, portal: &Path, dialogs: &Path) {
        self.serve(&mut self.command(dialogs));
        self.wait_for_name(GTK_PORTAL);
        // Only GTK's dialogs, whatever else is installed. Portals from 1.18 on read the second file.
        let chooser = "org.freedesktop.impl.portal.FileChooser";
        self.write(
            "gtk.portal",
            &format!("[portal]\nDBusName={GTK_PORTAL}\nInterfaces={chooser}\nUseIn=sway\n"),
        );
        self.write("portals.conf", "[preferred]\ndefault=gtk\n");
        self.serve(self.command(portal).env("XDG_DESKTOP_PORTAL_DIR", self.folder.path()));
        self.wait_for_name("org.freedesktop.portal.Desktop");
    }

    fn wait_for_name(&self, name: &str) {
        let mut ask = self.command("dbus-send");
        ask.args(["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetNameOwner"]);
        ask.arg(format!("string:{name}"));
        eventually(name, || (run(&mut ask).status == 0).then_some(()));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    /// Makes a program use this desktop, and not the one that the tests were started from.
    pub fn prepare(&self, mut command: Command) -> Command {
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("HOME", self.folder.path());
        command.env("WAYLAND_DISPLAY", "wayland-1").env("XDG_CURRENT_DESKTOP", "sway");
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("bus").display()));
        command.env("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/dev/null/no-bus");
        command
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("LANG", "C.UTF-8");
        command.env("SWAYSOCK", self.path("sway.sock")).env("GSETTINGS_BACKEND", "memory");
        command.stdin(Stdio::null());
        self.prepare(command)
    }

    fn serve(&mut self, command: &mut Command) {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        self.servers.push(Running(command.stdout(Stdio::null()).stderr(log).spawn().unwrap()));
    }

    fn ask_sway(&self, question: &str) -> Option<Value> {
        serde_json::from_str(&run(self.command("swaymsg").args(["--raw", "--type", question])).stdout).ok()
    }

    /// The window that has the keyboard.
    pub fn focused(&self) -> Option<Toplevel> {
        fn find(node: &Value) -> Option<&Value> {
            let children = ["nodes", "floating_nodes"].into_iter().filter_map(|key| node[key].as_array());
            if node["focused"] == true { Some(node) } else { children.flatten().find_map(find) }
        }
        let tree = self.ask_sway("get_tree")?;
        let window = find(&tree)?;
        Some(Toplevel { app_id: window["app_id"].as_str()?.into(), title: window["name"].as_str()?.into() })
    }

    /// Offers the text on the clipboard, from another program.
    pub fn copy(&mut self, text: &str) {
        self.serve(self.command("wl-copy").args(["--foreground", "--type", "text/plain", "--", text]));
    }

    /// Takes wtype's arguments.
    pub fn keys(&self, arguments: &[&str]) {
        // wtype makes a keymap of the keys that it is given, and GTK's bindings overlook a keymap's last key.
        let typed = run(self.command("wtype").args(arguments).args(["-k", "F24"]));
        assert_eq!(typed.status, 0, "{}", typed.stderr);
    }

    pub fn press_with_ctrl(&self, key: &str) {
        self.keys(&["-M", "ctrl", "-k", key, "-m", "ctrl"]);
    }
}

impl Drop for Wayland {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The desktop's log:\n{}", fs::read_to_string(self.path("log")).unwrap_or_default());
        }
        self.servers.drain(..).rev().for_each(drop);
    }
}
