//! Shows a message on screen when clscope has no window of its own to show it in.
//!
//! rfd shows the system's dialog. On Linux that needs zenity, so without it a plainer way is tried.

/// False if the dialog could not be shown, or was closed without its button.
fn system_dialog(title: &str, text: &str) -> bool {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title(title).set_description(text).show() == rfd::MessageDialogResult::Ok
}

#[cfg(any(windows, target_os = "macos"))]
pub fn show(title: &str, text: &str) {
    system_dialog(title, text);
}

/// The message is left open, so that no script waits for it.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn show(title: &str, text: &str) {
    use std::process::{Command, Stdio};
    use std::sync::mpsc;
    use std::time::Duration;

    /// A way that cannot show the message has failed by then.
    const TIME_TO_FAIL: Duration = Duration::from_secs(2);

    fn notification(title: &str, text: &str) -> bool {
        // The text is read as markup, and a backslash as the start of an escape.
        let escaped = html_escape::encode_text(text).replace('\\', "\\\\");
        run("notify-send", &["--urgency=critical", "--app-name=clscope", "--icon=clscope", title, &escaped])
    }
    fn bare_x11(title: &str, text: &str) -> bool {
        let text = format!("{title}\n\n{text}");
        run(
            "xmessage",
            &["-center", "-title", title, "-xrm", "*message.wrap: word", "-geometry", "640x300", &text],
        )
    }
    fn run(program: &str, arguments: &[&str]) -> bool {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    }

    for way in [system_dialog, notification, bare_x11] {
        let (title, text, (sender, shown)) = (title.to_owned(), text.to_owned(), mpsc::channel());
        std::thread::spawn(move || sender.send(way(&title, &text)));
        if shown.recv_timeout(TIME_TO_FAIL) != Ok(false) {
            return;
        }
    }
}
