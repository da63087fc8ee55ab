//! A message on screen that needs no window of clscope's own.

#[cfg(any(windows, target_os = "macos"))]
pub fn show(title: &str, text: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title(title)
        .set_description(text)
        .show();
}

/// Through the first of the desktop's programs that works. It is left open, so that no script waits for it.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn show(title: &str, text: &str) {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    /// A program that cannot show its message has ended by then.
    const TIME_TO_FAIL: Duration = Duration::from_secs(2);

    let marked_up = html_escape::encode_text(text);
    // Otherwise the program reads a backslash as the start of an escape.
    let escaped = marked_up.replace('\\', "\\\\");
    let rich = format!("<qt>{}</qt>", escaped.replace('\n', "<br>"));
    let plain = format!("{title}\n\n{text}");
    let programs: [(&str, &[&str]); 4] = [
        ("zenity", &["--error", "--width=480", "--title", title, "--text", &escaped]),
        ("kdialog", &["--title", title, "--error", &rich]),
        ("notify-send", &["--urgency=critical", "--app-name=clscope", "--icon=clscope", title, &escaped]),
        (
            "xmessage",
            &["-center", "-title", title, "-xrm", "*message.wrap: word", "-geometry", "640x300", &plain],
        ),
    ];
    for (program, arguments) in programs {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let Ok(mut child) = command.spawn() else { continue };
        let started = Instant::now();
        while matches!(child.try_wait(), Ok(None)) && started.elapsed() < TIME_TO_FAIL {
            std::thread::sleep(Duration::from_millis(20));
        }
        if child.try_wait().is_ok_and(|status| status.is_none_or(|status| status.success())) {
            return;
        }
    }
}
