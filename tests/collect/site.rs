//! A scratch folder that holds the servers' files, each node's programs and home, and the collection.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{Driver, Machine, clscope, needs, run};

/// All that a node has besides its own programs. PoCL needs `ld`.
const TOOLS: [&str; 12] =
    ["sh", "mktemp", "touch", "chmod", "rm", "tail", "tr", "pgrep", "ld", "cat", "sleep", "yes"];

pub enum Has<'a> {
    Clscope,
    Clinfo,
    /// A `clinfo` that is this shell script.
    Script(&'a str),
    /// A `clinfo` that never ends.
    Hang,
    Nothing,
}

pub struct Site(Machine);

impl Site {
    pub fn new() -> Self {
        let site = Self(Machine::empty());
        fs::create_dir(site.path("bin")).unwrap();
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    pub fn root(&self) -> String {
        self.path("x").parent().unwrap().display().to_string()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn write_script(&self, name: &str, body: &str) {
        // By way of another process: a file that this one had open could be busy in another test's fork.
        self.write("draft", &format!("#!/bin/sh\n{body}\n"));
        let installed = run(Command::new("install").arg(self.path("draft")).arg(self.path(name)));
        assert_eq!(installed.status, 0, "{}", installed.stderr);
    }

    /// Makes the node, with PoCL, or changes what it has. Its `env` file is what a login there sets.
    pub fn node(&self, name: &str, has: Has) -> Option<()> {
        self.0.install("pocl", &Driver::Pocl.library()?);
        let (root, node) = (self.root(), self.path(name));
        let _ = fs::remove_dir_all(&node);
        ["bin", "home", "tmp"].iter().for_each(|folder| fs::create_dir_all(node.join(folder)).unwrap());
        let link = |program: PathBuf| symlink(&program, node.join("bin").join(program.file_name()?)).ok();
        TOOLS.iter().try_for_each(|tool| link(program(tool)?))?;
        let script = |body: &str| self.write_script(&format!("{name}/bin/clinfo"), body);
        match has {
            Has::Clscope => link(env!("CARGO_BIN_EXE_clscope").into())?,
            Has::Clinfo => link(program("clinfo")?)?,
            Has::Script(body) => script(body),
            Has::Hang => script(&format!("sleep 300 & echo $! >{root}/{name}/pid; wait")),
            Has::Nothing => {}
        }
        let variables = [
            format!("PATH={root}/{name}/bin"),
            format!("HOME={root}/{name}/home"),
            format!("TMPDIR={root}/{name}/tmp"),
            format!("OCL_ICD_VENDORS={root}/vendors"),
            "POCL_MEMORY_LIMIT=1".into(),
        ];
        self.write(&format!("{name}/env"), &variables.map(|it| format!("export {it}\n")).concat());
        Some(())
    }

    /// The process that a node with [`Has::Hang`] has started, if it has come so far.
    pub fn hung_process(&self, node: &str) -> Option<u32> {
        fs::read_to_string(self.path(node).join("pid")).ok()?.trim().parse().ok()
    }

    #[track_caller]
    pub fn assert_nothing_is_left_on(&self, node: &str) {
        let is_empty = |folder| fs::read_dir(self.path(node).join(folder)).unwrap().next().is_none();
        wait_until(&format!("{node} is tidy"), || {
            is_empty("tmp") && is_empty("home") && !self.hung_process(node).is_some_and(is_running)
        });
    }

    /// Into the folder `out`, with the site's `ssh` or `srun`.
    pub fn collect(&self, arguments: &[&str]) -> Command {
        let mut command = clscope();
        command.args(["collect", "-o"]).arg(self.path("out")).args(arguments);
        command.env_clear().env("PATH", format!("{}/bin:/usr/bin:/bin", self.root()));
        command
    }

    /// Puts `real` on the PATH of [`Self::collect`] under this name, and notes each process that it becomes.
    pub fn wrap(&self, name: &str, real: &str) {
        self.write_script(
            &format!("bin/{name}"),
            &format!("echo $$ >>{}/clients\n{real} \"$@\"", self.root()),
        );
    }

    pub fn has_a_running_client(&self) -> bool {
        fs::read_to_string(self.path("clients")).unwrap().lines().any(|id| is_running(id.parse().unwrap()))
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("out")).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn profile(&self, stem: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(&format!("out/{stem}.json"))).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn assert_failed(&self, stem: &str, kind: &str, words: &str) {
        let failure = &self.profile(stem)["origin"]["failure"];
        let has_words = failure["message"].as_str().is_some_and(|message| message.contains(words));
        assert!(failure["kind"] == kind && has_words, "{stem}: {failure}");
    }

    /// Starts a process whose messages go to `NAME.log`.
    pub fn start(&self, name: &str, command: &mut Command) -> Running {
        let log = self.path(&format!("{name}.log"));
        let file = File::create(&log).unwrap();
        // A shell starts its background jobs, which these tests may be, with Ctrl-C ignored.
        // SAFETY: `signal` is async-signal-safe.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let child = command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).spawn();
        Running { child: child.unwrap(), log }
    }
}

/// Killed when dropped. A test that fails prints its log.
pub struct Running {
    child: Child,
    log: PathBuf,
}

impl Running {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// As Ctrl-C does.
    pub fn interrupt(&mut self) {
        // SAFETY: a plain system call, to a child that is not yet reaped.
        unsafe { libc::kill(self.child.id().cast_signed(), libc::SIGINT) };
        wait_until("it has ended", || self.has_ended());
        assert_eq!(self.child.wait().unwrap().signal(), Some(libc::SIGINT));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}:\n{}", self.log.display(), self.log());
        }
    }
}

/// Servers are in `sbin`, which an ordinary user's PATH lacks.
pub fn program(name: &str) -> Option<PathBuf> {
    let folders = ["/usr/bin", "/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin"];
    needs(name, folders.iter().map(|folder| Path::new(folder).join(name)).find(|path| path.is_file()))
}

/// Below those that Linux gives to clients, so that none takes it before the server does, and never given twice.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| fastrand::u16(10_000..30_000).into());
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed)).take(1000);
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).expect("a free port")
}

pub fn user() -> String {
    run(Command::new("id").arg("-un")).stdout.trim().into()
}

fn is_running(id: u32) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
