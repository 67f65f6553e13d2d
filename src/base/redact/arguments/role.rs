//! Classifies each word of a command line by the words before it.

use super::harmless;
use crate::base::redact::looks;
use crate::base::shell::{self, program_name};
use crate::base::word_list::WordList;

/// Programs and subcommands after which the name of a program, package or image is still to come.
static RUNNERS: WordList = WordList::new(
    "npx bunx pnpx uvx pipx npm pnpm yarn bun uv deno go docker podman nerdctl compose container \
     env exec sudo nohup wsl cross-env call export set run dlx x tool",
);

/// Programs whose `-c` or `-e` takes code.
static INTERPRETERS: WordList = WordList::new("node bun deno python python3 py perl ruby php");

static OTHER_PROGRAMS: WordList = WordList::new("cd source . java dotnet cargo ssh curl op");

/// A name with one of these last words holds an ordinary setting, not a secret.
static SETTINGS: WordList = WordList::new(
    "addr address agent branch browser bucket cache catalog channel cluster collection config \
     container context database dataset dbname device directory driver dst email entrypoint folder \
     from hostname image index instance keyspace label level locale module namespace network org \
     organization package platform profile project python registry repo repository role root \
     schema server size src table tags target timezone title tools toolsets transport uid username \
     volume warehouse with workdir workspace",
);

/// An id of one of these looks random and is public.
static PUBLIC_ID_OWNERS: WordList = WordList::new(
    "account app application channel client database folder org organization project space \
     subscription team tenant workspace",
);

/// Flags with one dash that start as `-pPASSWORD` does.
static FLAGS_WITH_P: WordList = WordList::new(
    "package password pass path pipe platform plugin port ports pprof prefix pretty print profile \
     project protocol provider proxy",
);

#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// A flag, which may hold its value after `=`.
    Flag,
    /// `-pVALUE`
    JoinedPassword,
    /// A program, a package or an image, or an assignment before one.
    Program,
    Script,
    /// The value under a secret's name.
    Secret(String),
    /// The value of `-p`, which is a password unless it is a port or a path.
    PortOrPassword {
        has_user: bool,
    },
    /// `user` or `user:password`. For a container it may be `user:group`.
    Login {
        of_container: bool,
    },
    /// `NAME` or `NAME=value`.
    Variable,
    /// `Name` or `Name: value`.
    Header,
    /// The value under a name that says it is no secret.
    Setting,
    /// The id of a project, a tenant or the like.
    PublicId,
    /// The value under any other name.
    Named,
    Unknown,
}

impl Role {
    /// The role of the value of a long flag, a variable, a header or a key.
    pub fn under(name: &str) -> Self {
        let words = looks::words(name);
        match words.iter().map(String::as_str).rev().take(2).collect::<Vec<_>>()[..] {
            _ if looks::secret_name(name) => Self::Secret(name.to_owned()),
            ["id" | "ref", owner] if PUBLIC_ID_OWNERS.contains(owner) => Self::PublicId,
            ["user" | "username" | "login", ..] => Self::Login { of_container: false },
            // `AUTH_HEADER` holds the secret itself as often as a name.
            ["header" | "env" | "var", ..] => Self::Named,
            [last, ..] if SETTINGS.contains(last) || looks::setting_name(last) => Self::Setting,
            _ => Self::Named,
        }
    }

    /// The role of a flag's value, for the flags that mean the same in every program.
    pub fn after_flag(flag: &str) -> Self {
        match flag {
            "-e" | "--env" | "--environment" => Self::Variable,
            "-H" | "--header" | "--headers" => Self::Header,
            "-u" | "-U" => Self::Login { of_container: false },
            "--pw" | "-pw" => Self::under(flag),
            _ if flag.len() <= 3 => Self::Unknown,
            _ => Self::under(flag),
        }
    }
}

/// Goes through a command line from left to right.
pub struct Roles {
    /// The role that the previous word implies for the next one.
    expected: Option<Role>,
    /// Only runners and their options have come so far.
    awaits_program: bool,
    /// The last program seen, as [`program_name`] gives it.
    program: String,
    takes_script: bool,
    in_container: bool,
    has_user: bool,
    /// The next word is an entry's `command`, which may hold a whole command line.
    is_first: bool,
}

impl Roles {
    pub fn new(words: &[&str], is_outermost: bool) -> Self {
        let is_user_flag =
            |word: &&str| ["-u", "-U", "--user"].iter().any(|flag| word.starts_with(flag));
        Self {
            expected: None,
            awaits_program: true,
            program: String::new(),
            takes_script: false,
            in_container: false,
            has_user: words.iter().any(is_user_flag),
            is_first: is_outermost,
        }
    }

    pub fn next(&mut self, word: &str) -> Role {
        let (expected, is_first) = (self.expected.take(), std::mem::take(&mut self.is_first));
        if shell::is_separator(word) {
            self.awaits_program = true;
            return Role::Flag;
        }
        if let Some(secret @ Role::Secret(_)) = &expected
            && !(word.starts_with("--") && is_flag(word))
        {
            return self.secret(secret.clone(), word);
        }
        if let Some(role @ Role::PortOrPassword { .. }) = &expected
            && word.len() > 2
            && !word.starts_with("--")
        {
            return role.clone();
        }
        if self.takes_script && (shell::is_script_flag(word) || ["-e", "--eval"].contains(&word)) {
            (self.expected, self.takes_script) = (Some(Role::Script), false);
            return Role::Flag;
        }
        if !self.awaits_program && is_joined_password(word) {
            return Role::JoinedPassword;
        }
        if is_flag(word) {
            self.expected = self.after_flag(word).filter(|_| !word.contains('='));
            return Role::Flag;
        }
        match expected {
            Some(Role::Script) => self.program(word, true),
            Some(Role::Unknown | Role::Named) | None if self.awaits_program => {
                self.program(word, is_first)
            }
            role => self.argument(role.unwrap_or(Role::Unknown), word),
        }
    }

    fn secret(&mut self, role: Role, word: &str) -> Role {
        // The secret is still to come in `Authorization: Bearer X` and `$env:KEY = X`.
        if word == "=" || word.eq_ignore_ascii_case("bearer") || word == "Basic" {
            self.expected = Some(role);
            return Role::Flag;
        }
        role
    }

    fn after_flag(&mut self, flag: &str) -> Option<Role> {
        let is_engine_flag = self.in_container && self.awaits_program;
        Some(match flag {
            "--" | "-m" if !is_engine_flag => {
                self.awaits_program = true;
                return None;
            }
            _ if flag.starts_with("--no-") => return None,
            "-u" | "--user" if self.in_container => Role::Login { of_container: true },
            "-p" | "-v" | "-w" | "-m" | "--mount" if self.awaits_program => Role::Setting,
            "-p" | "-P" if !self.awaits_program => Role::PortOrPassword { has_user: self.has_user },
            "-a" if self.program.ends_with("-cli") => Role::PortOrPassword { has_user: true },
            "-w" if self.program.starts_with("ldap") => Role::Secret("password".into()),
            _ => Role::after_flag(flag),
        })
    }

    /// `may_be_script` is true where the word could be a whole command line: in the script argument
    /// of a shell, or in the `command` of an entry.
    fn program(&mut self, word: &str, may_be_script: bool) -> Role {
        let assigned =
            word.split_once('=').map(|(name, _)| name).filter(|name| harmless::key(name));
        match assigned.or(word.strip_prefix("$env:").and_then(|rest| rest.split('=').next())) {
            Some(name) => {
                // `cmd` takes all that follows `set NAME=` for the value.
                let value_continues = self.program == "set" || !word.contains('=');
                self.expected =
                    (value_continues && looks::secret_name(name)).then(|| Role::under(name));
            }
            None => self.note_program(word),
        }
        let is_line = word.contains([' ', '\n']) && !harmless::path(word);
        if is_line && (may_be_script || assigned.is_none()) { Role::Script } else { Role::Program }
    }

    fn note_program(&mut self, word: &str) {
        self.program = program_name(word);
        self.takes_script = shell::is_shell(&self.program) || INTERPRETERS.contains(&self.program);
        self.in_container |= shell::is_container_engine(&self.program);
        self.awaits_program = RUNNERS.contains(&self.program) || shell::is_shell(&self.program);
    }

    fn argument(&mut self, role: Role, word: &str) -> Role {
        let name = word.strip_suffix(':').unwrap_or(word);
        let names_next = match role {
            Role::Header => true,
            // For a container, `-e NAME` passes a variable on and has no value.
            Role::Variable => !self.in_container,
            _ => {
                name != word
                    || ["Bearer", "Authorization"].contains(&name)
                    || name.starts_with("X-")
            }
        };
        if names_next && harmless::key(name) && !name.contains(' ') && looks::secret_name(name) {
            self.expected = Some(Role::Secret(name.to_owned()));
        } else if matches!(role, Role::Unknown | Role::Named) && is_known_program(word) {
            // A wrapper such as `ssh host` runs another program.
            self.note_program(word);
        }
        role
    }
}

/// Whether the word is a shell, an interpreter, a runner or the like.
pub fn is_known_program(word: &str) -> bool {
    let name = program_name(word);
    let is_subcommand =
        ["run", "dlx", "x", "tool", "compose", "container"].contains(&name.as_str());
    let is_listed =
        [&RUNNERS, &INTERPRETERS, &OTHER_PROGRAMS].iter().any(|list| list.contains(&name));
    !word.contains(' ') && !is_subcommand && (is_listed || shell::is_shell(&name))
}

fn is_flag(word: &str) -> bool {
    harmless::flag(word.split('=').next().unwrap_or_default())
}

fn is_joined_password(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default().trim_start_matches('-');
    let first_word = name.split(['-', '_']).next().unwrap_or_default();
    (word.starts_with("-p") || word.starts_with("-P"))
        && word.len() > 4
        && !FLAGS_WITH_P.contains(&first_word.to_lowercase())
}
