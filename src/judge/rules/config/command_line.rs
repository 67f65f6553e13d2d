//! What the programs on a command line will do with its words.

use harnesses::model::placeholder::Form;

use crate::base::shell::{is_shell, program_name};

/// Programs that expand variables in all of their arguments, or hand them to a shell.
const RELAYS: [&str; 5] = ["ssh", "wsl", "envmcp", "cross-env", "cross-env-shell"];

/// Programs whose `-c` or `-e` takes code, in which `$` has a meaning of its own.
const INTERPRETERS: [&str; 7] = ["node", "bun", "deno", "python", "python3", "perl", "ruby"];

pub fn is_interpreter(word: &str) -> bool {
    let program = program_name(word);
    INTERPRETERS.contains(&program.as_str()) || ["sh", "bash", "zsh"].contains(&program.as_str())
}

/// The programs that will expand a word after the harness has passed it on.
#[derive(Clone, Copy, Default)]
pub struct Expanders {
    posix_shell: bool,
    cmd: bool,
    powershell: bool,
    /// `mcp-remote`, in its header arguments.
    bridge: bool,
}

impl Expanders {
    /// One for each word.
    pub fn of(words: &[&str]) -> Vec<Self> {
        let mut current = Self::default();
        let (mut takes_script, mut bridged, mut before) = (false, false, "");
        let mut all = Vec::new();
        for word in words {
            // One string may hold a whole command line.
            for piece in word.split_whitespace() {
                let program = program_name(piece);
                match program.split('@').next().unwrap_or_default() {
                    "cmd" => current.cmd = true,
                    "pwsh" | "powershell" => current.powershell = true,
                    "mcp-remote" => bridged = true,
                    name if RELAYS.contains(&name) => current.posix_shell = true,
                    name if is_shell(name) || INTERPRETERS.contains(&name) => takes_script = true,
                    _ => current.posix_shell |= takes_script && announces_script(piece),
                }
            }
            current.bridge = bridged && (before == "--header" || word.contains("--header"));
            all.push(current);
            before = word;
        }
        all
    }

    pub fn runs_commands(self) -> bool {
        self.posix_shell || self.powershell
    }

    pub fn expand(self, form: Form) -> bool {
        match form {
            Form::Bare | Form::Tilde => self.posix_shell || self.powershell,
            Form::Braced => self.posix_shell || self.powershell || self.bridge,
            Form::DollarEnv => self.powershell,
            Form::Percent => self.cmd,
            Form::DollarInput | Form::DollarFile | Form::BraceEnv | Form::BraceFile => false,
        }
    }
}

/// `-c`, alone or among other letters, or `-e`.
fn announces_script(word: &str) -> bool {
    let letters =
        word.strip_prefix('-').filter(|letters| letters.len() <= 5 && !letters.starts_with('-'));
    letters.is_some_and(|letters| letters.contains('c')) || ["-e", "--eval"].contains(&word)
}
