//! Collects what a strict layer refused, from a program and all its children.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use crate::layer::refusal::{LOG_VARIABLE, Refusal};
use crate::store::scratch::Scratch;

/// A temporary file that the layer writes to, wherever the program has sent its standard error.
pub struct RefusalLog(Scratch);

impl RefusalLog {
    /// Makes the program that `command` starts write to a new log.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let log = Self(Scratch::new()?);
        fs::write(log.path(), "")?;
        command.env(LOG_VARIABLE, log.path());
        Ok(log)
    }

    /// The refusals so far, in order and each once. It reads the file, also while the program runs.
    pub fn read(&self) -> io::Result<Vec<Refusal>> {
        let mut refusals: Vec<Refusal> = Vec::new();
        for refusal in String::from_utf8_lossy(&fs::read(self.path())?).lines().filter_map(Refusal::parse) {
            if !refusals.iter().any(|earlier| refusal.repeats(earlier)) {
                refusals.push(refusal);
            }
        }
        Ok(refusals)
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("refusals.txt")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_two_processes_explained_is_listed_once() {
        let log = RefusalLog::attach(&mut Command::new("program")).unwrap();
        let line = |size| format!("clscope: refused clSVMAlloc with null: it asked for {size}, but no.\n");
        fs::write(log.path(), line("1 GiB") + &line("2 GiB") + "clscope: refused clCre").unwrap();
        let asked: Vec<String> = log.read().unwrap().into_iter().map(|refusal| refusal.asked).collect();
        assert_eq!(asked, ["1 GiB"]);
    }
}
