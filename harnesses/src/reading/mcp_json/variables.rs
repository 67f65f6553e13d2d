//! The placeholders that a harness replaces.

use crate::model::placeholder::{Form, Placeholder, is_name};
use crate::model::written::{Field, Setting};

pub struct Variables {
    pub kinds: &'static [Kind],
    /// Where they are replaced.
    pub fields: &'static [Field],
    /// Whether an unset variable stays as written. Otherwise it gives the empty string.
    pub keeps_unset: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `${env:NAME}`
    PrefixedEnv,
    /// `${NAME}`
    Braced,
    /// `${NAME:-default}`
    Defaulted,
    /// `$NAME`, in any case and anywhere in a word.
    Bare,
    /// A value in `env` that is nothing but the name of a set variable.
    NameAsValue,
    /// `${file:path}`
    File,
    /// `${input:id}` and the others that only a running VS Code can answer.
    Interactive,
    /// `${user_config.KEY}`
    Answer,
    /// The folders that an extension's manifest may name, such as `${DOCUMENTS}`.
    UserFolder,
    /// `${userHome}`, `${workspaceFolder}` and the others that editors predefine.
    Editor,
    /// `~` at the start of the command, an argument or the folder.
    Home,
    /// These names, in `${ }`, for the folder of a plugin.
    PluginRoot(&'static [&'static str]),
}

const EDITOR_NAMES: &[&str] =
    &["userHome", "workspaceFolder", "workspaceFolderBasename", "pathSeparator", "/"];

const INTERACTIVE_NAMES: &[&str] = &[
    "command",
    "config",
    "cwd",
    "execPath",
    "file",
    "fileDirname",
    "fileWorkspaceFolder",
    "workspaceFolder",
    "workspaceRoot",
];

pub(super) const USER_FOLDERS: &[(&str, &str)] = &[
    ("HOME", ""),
    ("DESKTOP", "/Desktop"),
    ("DOCUMENTS", "/Documents"),
    ("DOWNLOADS", "/Downloads"),
];

impl Kind {
    fn covers(self, placeholder: &Placeholder) -> bool {
        let Placeholder { form, name, default, .. } = *placeholder;
        let braced = form == Form::Braced && default.is_none();
        match self {
            Self::PrefixedEnv => form == Form::DollarEnv,
            Self::Braced => braced && is_name(name),
            Self::Defaulted => default.is_some() && is_name(name),
            Self::Bare => form == Form::Bare,
            Self::NameAsValue => false,
            Self::File => form == Form::DollarFile,
            Self::Interactive => {
                let family = name.split(':').next().unwrap_or(name);
                form == Form::DollarInput || braced && INTERACTIVE_NAMES.contains(&family)
            }
            Self::Answer => braced && name.starts_with("user_config."),
            Self::UserFolder => braced && USER_FOLDERS.iter().any(|(known, _)| *known == name),
            Self::Editor => braced && EDITOR_NAMES.contains(&name),
            Self::Home => form == Form::Tilde,
            Self::PluginRoot(names) => braced && names.contains(&name),
        }
    }
}

impl Variables {
    pub const NONE: Self = Self { kinds: &[], fields: &[], keeps_unset: false };

    pub const fn everywhere(kinds: &'static [Kind]) -> Self {
        use Field::{Argument, Env, Folder, Header, Other, Program, Url};
        let fields = &[Program, Argument, Folder, Env, Url, Header, Other];
        Self { kinds, fields, keeps_unset: false }
    }

    pub fn expands(&self, field: Field, placeholder: &Placeholder) -> bool {
        self.kind_of(field, placeholder).is_some()
    }

    pub fn advice(&self, setting: &Setting, variable: &str) -> String {
        let has = |kind| self.fields.contains(&setting.field) && self.kinds.contains(&kind);
        if has(Kind::PrefixedEnv) {
            format!("write `${{env:{variable}}}`")
        } else if has(Kind::Braced) {
            format!("write `${{{variable}}}`")
        } else if matches!(setting.field, Field::Url | Field::Header) {
            format!("reach the server through a local bridge that reads `{variable}`")
        } else {
            format!("start the server through a script that reads `{variable}`")
        }
    }

    pub(super) fn kind_of(&self, field: Field, placeholder: &Placeholder) -> Option<Kind> {
        let kind = self.kinds.iter().copied().find(|kind| kind.covers(placeholder));
        let is_path = matches!(field, Field::Program | Field::Argument | Field::Folder);
        kind.filter(|kind| self.fields.contains(&field) && (is_path || *kind != Kind::Home))
    }
}
