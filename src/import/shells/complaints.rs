//! The lines in which pdsh, clush and srun say that a host's command failed.

use super::transcript::{Transcript, hosts_of, is_host};
use crate::profile::{HostFailure, HostFailureKind};
use crate::text::hosts;

pub struct Complaint<'a> {
    /// Empty for a remark that is about no host.
    pub hosts: Vec<String>,
    /// Where srun's tasks ran.
    nodes: Vec<String>,
    words: &'a str,
}

impl<'a> Complaint<'a> {
    /// `None` for a line that is not the shell's own.
    pub fn parse(line: &'a str) -> Option<Self> {
        if !["pdsh@", "clush:", "srun:"].iter().any(|start| line.starts_with(start)) {
            return None;
        }
        let (shell, rest) = line.split_once(':').map(|(shell, rest)| (shell, rest.trim()))?;
        let complaint = match shell {
            "srun" => rest.strip_prefix("error: ").and_then(Self::of_srun),
            _ => Self::about_hosts(rest),
        };
        Some(complaint.unwrap_or(Self { hosts: Vec::new(), nodes: Vec::new(), words: rest }))
    }

    /// `n04: ssh exited with exit code 255`, or `n[04-05] (2): command timeout`.
    pub fn about_hosts(line: &'a str) -> Option<Self> {
        let (list, words) = line.trim_end().split_once(": ")?;
        Some(Self { hosts: hosts_of(list)?, nodes: Vec::new(), words })
    }

    /// `n04: task 3: Exited with exit code 127`, or a node that failed before its task could speak.
    fn of_srun(words: &'a str) -> Option<Self> {
        if let Some((_, node)) =
            ["Node failure on ", "failed on node "].iter().find_map(|it| words.split_once(it))
        {
            return Some(Self { hosts: hosts_of(node.split(": ").next()?)?, nodes: Vec::new(), words });
        }
        let (nodes, rest) = words.split_once(": task")?;
        let (tasks, _) = rest.trim_start_matches('s').split_once(": ")?;
        let hosts = hosts::expand(&format!("[{}]", tasks.trim())).ok()?;
        Some(Self { hosts, nodes: hosts_of(nodes).unwrap_or_default(), words })
    }

    pub fn enter(&self, transcript: &mut Transcript) {
        // ssh keeps the status 255 for its own failures.
        let signs = ["exit code 255", "timeout", "timed out", "connect", "Node failure", "Task launch"];
        let kind = match signs.iter().any(|sign| self.words.contains(sign)) {
            true => HostFailureKind::NotReached,
            false => HostFailureKind::Unreadable,
        };
        transcript.is_signed |= !self.hosts.is_empty();
        for (index, place) in transcript.places(&self.hosts).into_iter().enumerate() {
            let voice = transcript.voice(place);
            let message = crate::text::shortened(self.words, super::LONGEST_MESSAGE).into();
            voice.ending.get_or_insert(HostFailure { kind, message });
            let node = self.nodes.get(index).filter(|_| self.nodes.len() == self.hosts.len());
            voice.node = node.filter(|node| is_host(node)).cloned();
        }
    }
}

/// Whether these are ssh's words for a connection that it could not make.
pub fn is_from_ssh(line: &str) -> bool {
    line.starts_with("ssh: ")
        || [
            "Permission denied (",
            "Host key verification failed",
            "Connection closed by",
            "Connection timed out",
        ]
        .iter()
        .any(|words| line.contains(words))
}
