//! What a reader has to say about a file, an entry or a tool: a code, a place, a message and a fix.

use super::{Location, Patch};

/// The message and the fix have no full stop. They may name keys, servers and variables, but never
/// quote a value, since any value may be a secret.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    /// [`Location::default`] if no file shows it.
    pub at: Location,
    pub server: Option<String>,
    /// A JSON pointer into a tool's definition, for a diagnostic on a tool.
    pub pointer: String,
    /// The cause and what follows from it in this harness, unless the code says otherwise.
    pub message: String,
    pub fix: Fix,
}

/// How to change what a diagnostic describes.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    /// An imperative sentence, in the harness's own syntax. Empty if there is nothing to do.
    pub text: String,
    /// The same change as data, where it is mechanical and has one right answer.
    pub patches: Vec<Patch>,
}

/// Rules turn the diagnostics with a code of theirs into findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// Not a fault, but the reason for a state. The message is a clause: "listed in `disabled`".
    Explanation,
    /// The same, where the entry waits for the user to trust its folder.
    AwaitsTrust,
    /// A fault whose consequence the reader still has to add, with [`Diagnostic::leads_to`]. The
    /// message is a noun phrase: "a trailing comma".
    Malformed,

    // On a config.
    RefusesToStart,
    /// The harness skips the whole file.
    FileRejected,
    /// toolscore could not read the file, so the audit is incomplete.
    FileUnreadable,
    /// The harness skips the entry, or can never start it.
    InvalidEntry,
    UrlWithoutType,
    /// A key given twice hides a server.
    RepeatedKey,
    /// Servers in a file that the harness never reads.
    UnreadFile,
    /// Servers under a key that the harness never reads.
    UnreadKey,
    /// An ignored key that was meant to change whether or how the server starts.
    IgnoredLaunchKey,
    /// Any other ignored key that the author relies on.
    IgnoredKey,
    /// Only when checking one file: it is valid only together with a user's file or variable.
    NeedsUserConfig,
    UnsetVariable,
    /// An off switch that names no server.
    UnmatchedSwitch,
    /// A name that the harness rewrites or does not start.
    InvalidServerName,
    /// A name that the harness cannot tell apart from its tools' names.
    UnderscoreInServerName,

    // On a tool.
    ToolDropped,
    /// This tool makes the harness lose its server's whole list. The server's other tools do not get this code.
    ListLost,
    TextCut,
    /// Characters were replaced, beyond what the harness does to every ordinary name.
    Renamed,
    /// The exposed name is over a limit. The message gives the length, the limit and the excess.
    NameTooLong,
    /// Descriptions or structure were removed from the schema to make it fit.
    SchemaCut,

    // On a session's tools together.
    TooManyTools,
    /// The harness does not read all pages of the list.
    PagesIgnored,
    InstructionsCut,
    /// The model sees only the start of the instructions until it looks a tool up.
    InstructionsDeferred,
    UnmatchedFilter,
}

impl Diagnostic {
    pub fn new(code: Code, at: &Location, message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        let (at, message, fix) = (at.clone(), message.into(), fix.into());
        Self { code, at, server: None, pointer: String::new(), message, fix }
    }

    pub fn explanation(clause: impl Into<String>) -> Self {
        Self::new(Code::Explanation, &Location::default(), clause, "")
    }

    pub fn malformed(at: &Location, cause: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::new(Code::Malformed, at, cause, fix)
    }

    /// toolscore could not read the file, which says nothing of whether the harness can.
    pub(crate) fn unreadable(at: &Location, cause: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::new(Code::FileUnreadable, at, cause, fix)
    }

    pub fn on_tool(
        code: Code,
        pointer: impl Into<String>,
        message: impl Into<String>,
        fix: impl Into<Fix>,
    ) -> Self {
        Self { pointer: pointer.into(), ..Self::new(code, &Location::default(), message, fix) }
    }

    pub fn is_unreadable(&self) -> bool {
        self.code == Code::FileUnreadable
    }

    /// Adds to a fault what the harness does about it. `outcome` is a whole clause.
    pub(crate) fn leads_to(&self, code: Code, outcome: &str) -> Self {
        Self { code, message: format!("{outcome} because of {}", self.message), ..self.clone() }
    }

    pub fn code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub fn at(self, at: &Location) -> Self {
        Self { at: at.clone(), ..self }
    }

    pub fn server(self, name: &str) -> Self {
        Self { server: Some(name.to_owned()), ..self }
    }

    pub fn fix(self, fix: impl Into<Fix>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

impl Fix {
    pub fn with(text: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Self {
        Self { text: text.into(), patches: Vec::from_iter(patches) }
    }

    pub fn text(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|text| !text.is_empty())
    }
}

impl<T: Into<String>> From<T> for Fix {
    fn from(text: T) -> Self {
        Self { text: text.into(), patches: Vec::new() }
    }
}

impl From<&Fix> for Fix {
    fn from(fix: &Fix) -> Self {
        fix.clone()
    }
}
