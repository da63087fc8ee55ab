//! Reaches nodes with `srun`, one task on each.
//!
//! Slurm chooses the nodes, and labels their lines with task numbers. So each node first says its own name and
//! lists all the others, by which those that never answer are known.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use super::child::{Child, Heard};
use super::reply::{Reply, Silence};
use super::{Error, Event, Run};
use crate::text::{hosts, shortened};

/// The user's options come after these, and so win. The last three keep one bad node from ending the others' tasks.
const OPTIONS: [&str; 6] =
    ["--job-name=clscope", "--label", "--ntasks-per-node=1", "--kill-on-bad-exit=0", "--no-kill", "--wait=0"];
/// Inside an allocation, these would set the number of tasks in place of `--ntasks-per-node`.
const TASK_COUNTS: [&str; 2] = ["SLURM_NTASKS", "SLURM_NPROCS"];
/// For the nodes to tidy up, before `srun` is told to kill their tasks.
const TIDYING: Duration = Duration::from_secs(3);
const LONGEST_LINE: usize = 1 << 20;
const MESSAGES_KEPT: usize = 1000;

/// Gives the names of the nodes.
pub(super) fn collect(run: &Run, options: &[String]) -> Result<Vec<String>, Error> {
    let mut step = Step::new(run, BTreeSet::new());
    step.carry_out(options, true)?;
    // Slurm aborts the whole step if it cannot launch a task on one node. The others get a step of their own.
    let others = step.cut_short_by_others();
    step.give_up_on_all_but(&others);
    if !others.is_empty() && run.progress.check().is_ok() {
        let (count, list) = (others.len(), hosts::fold(others.iter().map(String::as_str)));
        (run.tell)(Event::Note(format!("Slurm aborted the step, so {list} will be asked again")));
        let only = [format!("--nodes={count}"), format!("--ntasks={count}"), format!("--nodelist={list}")];
        let mut again = Step::new(run, others);
        again.carry_out(&[options, &only].concat(), false)?;
        again.give_up_on_all_but(&BTreeSet::new());
    }
    if step.named.is_empty() && run.progress.check().is_ok() {
        return Err(Error::NoNodes(step.last_message(|_| true)));
    }
    Ok(step.named.into_iter().collect())
}

/// One run of `srun`.
struct Step<'a> {
    run: &'a Run<'a>,
    /// Every node that is known to be in it.
    named: BTreeSet<String>,
    /// Those of them that have no result yet.
    awaited: BTreeSet<String>,
    /// Those on which `srun` said that it could not launch a task.
    unlaunched: BTreeSet<String>,
    tasks: HashMap<u32, Task>,
    has_list: bool,
    /// The newest of `srun`'s own lines.
    messages: VecDeque<String>,
    /// Set when the first node speaks, since waiting in the queue is no node's fault.
    deadline: Option<Instant>,
    has_ended: bool,
}

#[derive(Default)]
struct Task {
    node: Option<String>,
    reply: Reply,
    /// Its last line on standard error.
    last_words: Option<String>,
}

impl<'a> Step<'a> {
    fn new(run: &'a Run<'a>, nodes: BTreeSet<String>) -> Self {
        Self {
            run,
            has_list: !nodes.is_empty(),
            named: nodes.clone(),
            awaited: nodes,
            unlaunched: BTreeSet::new(),
            tasks: HashMap::new(),
            messages: VecDeque::new(),
            deadline: None,
            has_ended: false,
        }
    }

    /// Delivers each reply that is settled in time. Only the first step tells how many nodes to expect.
    fn carry_out(&mut self, options: &[String], is_first: bool) -> Result<(), Error> {
        let mut srun = Child::start("srun", |srun| {
            srun.args(OPTIONS).args(options).args(["/bin/sh", "-c", &self.run.script]);
            TASK_COUNTS.iter().for_each(|name| _ = srun.env_remove(name));
        })?;
        let (mut output, mut errors, mut told) = (Vec::new(), Vec::new(), 0);
        while self.is_worth_waiting() {
            let mut settled = Vec::new();
            match srun.listen() {
                Heard::Output(bytes) => lines(&mut output, &bytes, |line| settled.extend(self.hear(line))),
                Heard::Errors(bytes) => lines(&mut errors, &bytes, |line| self.hear_error(line)),
                Heard::Ended(_) => self.has_ended = true,
                Heard::Nothing => {}
            }
            if is_first && self.named.len() > std::mem::replace(&mut told, self.named.len()) {
                (self.run.tell)(Event::Expecting(told));
            }
            settled.into_iter().for_each(|task| self.deliver(task));
        }
        // A job that is still in the queue has nothing to tidy.
        if self.deadline.is_some() {
            srun.hang_up(TIDYING);
        }
        Ok(())
    }

    fn is_worth_waiting(&self) -> bool {
        let is_over = self.has_ended || self.has_list && self.awaited.is_empty();
        !is_over && self.run.progress.check().is_ok() && self.deadline.is_none_or(|it| Instant::now() < it)
    }

    /// Gives the task's number if this line settles its reply.
    fn hear(&mut self, line: &[u8]) -> Option<u32> {
        let (number, text) = labelled(line)?;
        self.deadline.get_or_insert_with(|| Instant::now() + self.run.job.node_timeout);
        let task = self.tasks.entry(number).or_default();
        task.reply.take(text);
        if task.node.is_none() {
            let (node, list) = task.reply.node_and_list()?;
            let mut nodes = if self.has_list { Vec::new() } else { hosts::expand(list).unwrap_or_default() };
            self.has_list |= !nodes.is_empty();
            nodes.push(task.node.insert(node.into()).clone());
            self.awaited.extend(nodes.into_iter().filter(|node| self.named.insert(node.clone())));
        }
        (task.reply.is_settled() && self.awaited.remove(task.node.as_ref()?)).then_some(number)
    }

    fn hear_error(&mut self, line: &[u8]) {
        let words = |text| shortened(String::from_utf8_lossy(text).trim(), 400).into_owned();
        match labelled(line) {
            Some((number, text)) => self.tasks.entry(number).or_default().last_words = Some(words(text)),
            None if line.trim_ascii().is_empty() => {}
            None => {
                let message = words(line);
                if let Some(node) = unlaunched_node(&message) {
                    self.awaited.extend(self.named.insert(node.into()).then(|| node.into()));
                    self.unlaunched.insert(node.into());
                }
                (self.run.tell)(Event::Note(message.clone()));
                self.messages.push_back(message);
                self.messages.drain(..self.messages.len().saturating_sub(MESSAGES_KEPT));
            }
        }
    }

    fn deliver(&mut self, number: u32) {
        let Some(Task { node: Some(node), reply, .. }) = self.tasks.get_mut(&number) else { return };
        let started = Instant::now();
        let limit = self.run.job.node_timeout;
        self.run.deliver(node, std::mem::take(reply).profile(node, || Silence::TimedOut(limit)));
        // The other nodes' output had to wait meanwhile.
        self.deadline = self.deadline.map(|deadline| deadline + started.elapsed());
    }

    fn cut_short_by_others(&self) -> BTreeSet<String> {
        if self.has_ended && !self.unlaunched.is_empty() {
            &self.awaited - &self.unlaunched
        } else {
            [].into()
        }
    }

    /// Records the failure of the nodes that are still awaited.
    fn give_up_on_all_but(&self, spared: &BTreeSet<String>) {
        let tasks: HashMap<&str, &Task> =
            self.tasks.values().filter_map(|task| Some((task.node.as_deref()?, task))).collect();
        let silent = Task::default();
        for node in self.awaited.difference(spared).take_while(|_| self.run.progress.check().is_ok()) {
            let task = tasks.get(node.as_str()).copied().unwrap_or(&silent);
            let silence = || match &task.last_words {
                _ if !self.has_ended && !self.unlaunched.contains(node) => {
                    Silence::TimedOut(self.run.job.node_timeout)
                }
                Some(words) => Silence::Lost(words.clone()),
                None => Silence::Lost(self.last_message(|it| it.split([' ', ':', ',']).any(|it| it == node))),
            };
            self.run.deliver(node, task.reply.profile(node, silence));
        }
    }

    /// The last that fits, or else the last of all.
    fn last_message(&self, fits: impl Fn(&str) -> bool) -> String {
        let own = self.messages.iter().rfind(|message| fits(message)).or(self.messages.back());
        let any = own.or_else(|| self.tasks.values().find_map(|task| task.last_words.as_ref()));
        any.map_or("srun ended and gave no reason.", String::as_str).into()
    }
}

/// Adds `bytes` to the unfinished line, and passes on each line that is then whole.
fn lines(unfinished: &mut Vec<u8>, bytes: &[u8], mut hear: impl FnMut(&[u8])) {
    for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
        unfinished.extend(piece);
        if piece.ends_with(b"\n") || unfinished.len() > LONGEST_LINE {
            hear(unfinished);
            unfinished.clear();
        }
    }
}

/// The task's number and the text of a line such as ` 3: text`.
fn labelled(line: &[u8]) -> Option<(u32, &[u8])> {
    let (label, rest) = line.split_at(memchr::memchr(b':', line)?);
    Some((str::from_utf8(label).ok()?.trim_start().parse().ok()?, rest.strip_prefix(b": ")?))
}

/// From `srun: error: Task launch for StepId=7.0 failed on node n2: Communication connection failure`.
fn unlaunched_node(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("Task launch for ")?.1.split_once(" failed on node ")?;
    Some(rest.split_once(':')?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_come_off_wherever_the_pipe_cuts_the_lines() {
        let printed = b" 3:   a: b \nsrun: job 5 queued\n12: \n";
        for cut in 0..printed.len() {
            let (mut unfinished, mut heard) = (Vec::new(), Vec::new());
            for piece in [&printed[..cut], &printed[cut..]] {
                lines(&mut unfinished, piece, |line| {
                    heard.push(labelled(line).map(|(n, it)| (n, it.to_vec())))
                });
            }
            assert_eq!(heard, [Some((3, b"  a: b \n".into())), None, Some((12, b"\n".into()))]);
        }
    }
}
