//! Environment lines in each shell's own quoting.

use super::SEPARATOR;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    Pwsh,
    /// A Windows batch file.
    Cmd,
    /// `NAME=value` without quoting.
    Plain,
}

impl Shell {
    pub const ALL: [Self; 4] = [Self::Posix, Self::Pwsh, Self::Cmd, Self::Plain];
    pub const NATIVE: Self = if cfg!(windows) { Self::Pwsh } else { Self::Posix };

    pub fn label(self) -> &'static str {
        match self {
            Self::Posix => "POSIX shell",
            Self::Pwsh => "PowerShell",
            Self::Cmd => "Batch file",
            Self::Plain => "NAME=value",
        }
    }

    pub(super) fn assign(self, name: &str, value: &str) -> String {
        let value = self.quoted(value);
        match self {
            Self::Posix => format!("export {name}={value}\n"),
            Self::Pwsh => format!("$env:{name} = {value}\n"),
            Self::Cmd => format!("set \"{name}={value}\"\n"),
            Self::Plain => format!("{name}={value}\n"),
        }
    }

    /// A line that adds `item` to the list that the variable holds when the line runs. [`Self::Plain`] is not
    /// run by a shell, so it assigns the finished list, `whole`.
    pub(super) fn append(self, name: &str, item: &str, whole: &str) -> String {
        let item = self.quoted(item);
        match self {
            Self::Posix => format!("export {name}=\"${{{name}:+${name}{SEPARATOR}}}\"{item}\n"),
            Self::Pwsh => {
                format!(
                    "$env:{name} = if ($env:{name}) {{ $env:{name} + '{SEPARATOR}' + {item} }} else {{ {item} }}\n"
                )
            }
            Self::Cmd => {
                format!(
                    "if defined {name} (set \"{name}=%{name}%{SEPARATOR}{item}\") else set \"{name}={item}\"\n"
                )
            }
            Self::Plain => self.assign(name, whole),
        }
    }

    pub fn quoted(self, text: &str) -> String {
        match self {
            Self::Posix => format!("'{}'", text.replace('\'', r"'\''")),
            // PowerShell takes curly quotes as quotes too.
            Self::Pwsh => {
                let doubled = |c: char| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
                format!("'{}'", text.chars().flat_map(doubled).collect::<String>())
            }
            // It goes inside the line's own quotes, and no Windows path has a quote in it.
            Self::Cmd => text.replace('%', "%%"),
            Self::Plain => text.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_text_in_each_shell() {
        let lines = Shell::ALL.map(|shell| shell.assign("X", r"C:\O'Neil’s 100% $x & (y)"));
        let expected = [
            r"export X='C:\O'\''Neil’s 100% $x & (y)'",
            r"$env:X = 'C:\O''Neil’’s 100% $x & (y)'",
            r#"set "X=C:\O'Neil’s 100%% $x & (y)""#,
            r"X=C:\O'Neil’s 100% $x & (y)",
        ];
        assert_eq!(lines, expected.map(|line| format!("{line}\n")));
    }
}
