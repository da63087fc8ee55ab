//! The shell script that each machine runs.
//!
//! It prints five parts with [`MARK`] between them, which [`super::reply`] reads:
//!
//! 1. Whatever the login printed.
//! 2. Under Slurm, the node's name and the list of the step's nodes.
//! 3. The dump.
//! 4. The program's name, its exit status and its last words; or a word for why none could run.
//! 5. Whatever the logout prints.
//!
//! `srun --label` breaks lines where it likes. So the breaks that belong to the text travel as [`LINE_END`],
//! and all others mean nothing.

use super::{Job, Machines};

pub const MARK: &str = "<clscope-part>";
pub const LINE_END: u8 = 0o36;
pub const NO_PROGRAM: &str = "no-program";
pub const NO_FOLDER: &str = "no-folder";

/// Without it, the script takes its input for one that was never connected, and not for a call to stop.
pub const FIRST_INPUT: &[u8] = b"go\n";

/// One line, which means the same between single quotes in sh, csh and fish. It therefore has no single quote,
/// no doubled backslash, and a blank after each `!`. `id` tells this collection's temporary folders from others'.
pub fn text(job: &Job, id: u32) -> String {
    let command = if job.measure { "measure" } else { "show" };
    let timeout = job.driver_timeout.as_secs_f64();
    let (mark_start, mark_end) = MARK.split_at(MARK.len() / 2);
    let is_slurm = matches!(job.machines, Machines::Slurm { .. });
    let folder = format!("$t/clscope-node-{id:08x}-$SLURMD_NODENAME");
    // A node is asked again when Slurm has killed its task, which then could not tidy up.
    let tidy_earlier = if is_slurm { format!(r#"rm -rf "{folder}".??????;"#) } else { String::new() };
    let lines = [
        // Several tasks on a node would disturb each other's measurements.
        if is_slurm { r#"test "${SLURM_LOCALID:-0}" = 0 || exit 0;"# } else { "" },
        // In halves, so that a login which echoes its command prints no mark.
        &format!(r#"m="{mark_start}"; m="${{m}}{mark_end}";"#),
        r#"echo "$m $SLURMD_NODENAME $SLURM_STEP_NODELIST $m";"#,
        r#"d=; tidy() { test -z "$d" || rm -rf "$d"; }; trap tidy EXIT; trap exit HUP INT TERM PIPE;"#,
        // PoCL loads its kernels from its cache, so a folder that is mounted noexec will not do.
        r#"for t in "${TMPDIR:-/tmp}" /var/tmp /dev/shm "$HOME"; do"#,
        &tidy_earlier,
        &format!(r#"d=$(mktemp -d "{folder}.XXXXXX") && touch "$d/said" && chmod u+x "$d/said" &&"#),
        r#"test -x "$d/said" && break; tidy; d=; done 2>/dev/null;"#,
        &format!(r#"if test -z "$d"; then echo "$m {NO_FOLDER} $m"; exit;"#),
        "elif command -v clscope >/dev/null; then",
        &format!("set -- clscope {command} --format json --timeout {timeout};"),
        "elif command -v clinfo >/dev/null; then set -- clinfo --raw;",
        &format!(r#"else echo "$m {NO_PROGRAM} $m"; exit; fi;"#),
        r#"export TMPDIR="$d" XDG_CACHE_HOME="$d" POCL_CACHE_DIR="$d/pocl" CLSCOPE_DATA_DIR="$d/data";"#,
        "export MESA_SHADER_CACHE_DISABLE=true CUDA_CACHE_DISABLE=1 NEO_CACHE_PERSISTENT=0;",
        "end() { kill -STOP $1; for c in $(pgrep -P $1); do (end $c); done; kill -KILL $1; };",
        // Through a file, since a driver's helper may keep a pipe open. A flood must not fill the disk.
        r#"exec 3<&0; { (ulimit -f 131072; exec "$@") </dev/null 3<&- >"$d/out" 2>"$d/said" & p=$! ;"#,
        // sshd sends no signal when its client goes, and srun sends only SIGKILL. Both close the input.
        "{ read -r x && { read -r x; end $p; tidy; }; } <&3 >/dev/null 2>&1 & w=$! ;",
        r#"wait $p; s=$?; cat "$d/out"; kill $w; said=$(tail -n 2 "$d/said"); tidy;"#,
        r#"printf %s "$m $1 $s $said $m"; }"#,
        &format!(r#"2>/dev/null | LC_ALL=C tr "\n" "\{LINE_END:03o}"; echo"#),
    ];
    lines.join(" ")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_script_has_nothing_that_a_login_shell_would_read_between_quotes() {
        let machines = Machines::Slurm { options: Vec::new() };
        let (node_timeout, driver_timeout) = (Duration::MAX, Duration::from_millis(2500));
        let script =
            text(&Job { machines, folder: "f".into(), measure: true, node_timeout, driver_timeout }, 7);
        assert!(script.contains("clscope measure --format json --timeout 2.5;"), "{script}");
        for forbidden in ["'", "\n", r"\\", MARK] {
            assert!(!script.contains(forbidden), "{forbidden}");
        }
        assert_eq!(script.matches('!').count(), script.matches("! ").count());
    }
}
