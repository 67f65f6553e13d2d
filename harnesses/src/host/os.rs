//! The operating system of the machine.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

impl Os {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    pub fn pick<T>(self, linux: T, macos: T, windows: T) -> T {
        match self {
            Self::Linux => linux,
            Self::MacOs => macos,
            Self::Windows => windows,
        }
    }

    /// One word of a command that a user can paste. `cmd` and PowerShell both take double quotes.
    pub fn quote(self, word: &str) -> Option<Cow<'_, str>> {
        match shlex::try_quote(word).ok()? {
            Cow::Owned(_) if self == Self::Windows => {
                let is_literal = !word.contains(['"', '%', '$', '`']);
                is_literal.then(|| format!("\"{word}\"").into())
            }
            quoted => Some(quoted),
        }
    }

    pub fn id(self) -> &'static str {
        self.pick("linux", "macos", "windows")
    }
}
