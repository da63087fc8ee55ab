//! Reaches hosts with the user's `ssh` and its configuration, many at once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::child::{Child, Heard};
use super::reply::{Reply, Silence};
use super::{Error, Event, MOST_PARALLEL, Run};
use crate::text::{hosts, printable, shortened};

/// No questions, no terminal, and none of the commands and forwarded ports that a user sets up for logins.
const OPTIONS: [&str; 7] =
    ["-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes"];
/// The exit status with which `ssh` reports an error of its own.
const SSH_FAILED: i32 = 255;
const ERRORS_KEPT: usize = 4096;
/// For a clean logout, after the whole reply has come.
const LOGOUT: Duration = Duration::from_secs(1);

/// Names that are safe to give to `ssh`, which may paste them into a `ProxyCommand` for a shell.
#[derive(Clone, Debug, PartialEq)]
pub struct Hosts(Vec<String>);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum HostsError {
    #[error(transparent)]
    List(#[from] hosts::Error),
    #[error("\"{0}\" is not a host name, which has letters, digits and . _ - + : % @, and starts with no -")]
    Name(String),
}

impl Hosts {
    /// From a list such as `node[01-40],me@login`.
    pub fn parse(list: &str) -> Result<Self, HostsError> {
        let is_word = |word: &str| {
            !word.is_empty()
                && !word.starts_with('-')
                && word.chars().all(|c| c.is_alphanumeric() || "._-+:%".contains(c))
        };
        let names = hosts::expand(list)?;
        match names.iter().find(|name| !name.split('@').all(is_word)) {
            Some(name) => Err(HostsError::Name(printable(&shortened(name, 60)).into())),
            None => Ok(Self(names)),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }
}

pub(super) fn collect(run: &Run, hosts: &Hosts, parallel: usize) -> Result<(), Error> {
    let hosts = hosts.names();
    (run.tell)(Event::Expecting(hosts.len()));
    let (command, next) = (format!("sh -c '{}'", run.script), AtomicUsize::new(0));
    let running = AtomicUsize::new(0);
    let work = || {
        while let Some(host) = hosts.get(next.fetch_add(1, Relaxed))
            && run.progress.check().is_ok()
        {
            let ssh = start(host, &command, &running).inspect_err(|_| next.store(hosts.len(), Relaxed))?;
            visit(run, host, ssh);
            running.fetch_sub(1, Relaxed);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let count = parallel.clamp(1, MOST_PARALLEL).min(hosts.len());
        // Where the system grants fewer threads, it only takes longer.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..count).map_while(spawn).collect();
        work()?;
        others
            .into_iter()
            .try_for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Where the system has no more open files or processes to give, it waits for those that are `running`.
fn start(host: &str, command: &str, running: &AtomicUsize) -> Result<Child, Error> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    loop {
        let others = running.load(Relaxed);
        let started = Child::start("ssh", |ssh| {
            // Without a terminal, the `ssh` of a jump host would ask in a window.
            ssh.args(OPTIONS).args(["--", host, command]).env("SSH_ASKPASS_REQUIRE", "never");
        });
        match started {
            Err(Error::Start { .. }) if others > 0 => std::thread::sleep(Duration::from_millis(20)),
            _ => return started.inspect(|_| _ = running.fetch_add(1, Relaxed)),
        }
    }
}

fn visit(run: &Run, host: &str, mut ssh: Child) {
    let (started, limit) = (Instant::now(), run.job.node_timeout);
    let (mut reply, mut errors, mut end) = (Reply::default(), Vec::new(), None);
    while !reply.is_settled() && end.is_none() && started.elapsed() < limit {
        if run.progress.check().is_err() {
            return;
        }
        match ssh.listen() {
            Heard::Output(bytes) => reply.take(&bytes),
            Heard::Errors(bytes) => {
                errors.extend(bytes);
                errors.drain(..errors.len().saturating_sub(ERRORS_KEPT));
            }
            Heard::Ended(status) => end = Some(status),
            Heard::Nothing => {}
        }
    }
    let silence = || match (end, last_words(&String::from_utf8_lossy(&errors))) {
        (None, _) => Silence::TimedOut(limit),
        (Some(status), words) if status.code().is_some_and(|code| code != SSH_FAILED) => {
            Silence::Ended(words)
        }
        (Some(status), words) if words.is_empty() => Silence::Lost(format!("ssh gave no reason ({status}).")),
        (Some(_), words) => Silence::Lost(words),
    };
    run.deliver(host, reply.profile(host, silence));
    if reply.is_settled() && !reply.is_flooded() {
        ssh.hang_up(LOGOUT);
    }
}

/// The line that says what went wrong. A banner comes before it, and what follows from it may come after.
fn last_words(errors: &str) -> String {
    const CONSEQUENCES: [&str; 3] =
        ["Connection closed by UNKNOWN", "kex_exchange_identification:", "stdio forwarding failed"];
    let mut lines = errors.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause = lines.clone().rfind(|line| !CONSEQUENCES.iter().any(|start| line.starts_with(start)));
    cause.or_else(|| lines.next()).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_an_option_a_shell_word_or_a_path() {
        let hosts = Hosts::parse("n[1-2].lab me@gpu_3,fe80::1%eth0 büro").unwrap();
        assert_eq!(hosts.names(), ["n1.lab", "n2.lab", "me@gpu_3", "fe80::1%eth0", "büro"]);
        for name in ["-v", "me@-v", "a;b", "$(a)", "`a`", "a'b", "../a", r"a\b", "a*", "@a", "a@"] {
            assert_eq!(Hosts::parse(&format!("good,{name}")), Err(HostsError::Name(name.into())));
        }
    }

    #[test]
    fn the_cause_is_found_between_a_banner_and_its_consequences() {
        let closed = "kex_exchange_identification: Connection closed by remote host";
        let errors = format!("Welcome\r\nme@jump: Permission denied.\r\n{closed}\r\n\r\n");
        assert_eq!(last_words(&errors), "me@jump: Permission denied.");
        assert_eq!(last_words(&format!("{closed}\nConnection closed by UNKNOWN port 65535")), closed);
    }
}
