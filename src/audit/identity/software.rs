//! A package, image, repository, host or program, as policies and fleets name it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Npm,
    Pypi,
    Image,
    Git,
    Host,
    /// A program or script on the machine, known only by its file name.
    Command,
}

const PREFIXES: [(Source, &str); 6] = [
    (Source::Npm, "npm"),
    (Source::Pypi, "pypi"),
    (Source::Image, "image"),
    (Source::Git, "git"),
    (Source::Host, "host"),
    (Source::Command, "command"),
];

/// What a piece of software is to the entry that runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Server,
    /// Another name of the server, such as the command that its package installed.
    Alias,
    /// A further package, image or repository that the command line fetches.
    Step,
    /// A bridge to the server, or a local program that runs before or around it.
    Helper,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Software {
    pub source: Source,
    pub name: String,
    /// The requested version, range, tag, revision or digest, or else the installed version.
    pub version: Option<String>,
    pub origin: Origin,
}

/// Where a launch takes the software from. The texts are unmasked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is downloaded. This is the index of the word of the command line that names it.
    Fetched(usize),
    /// A program, by its name on `PATH` or by its path.
    Program(String),
    Script(String),
    PythonModule {
        interpreter: String,
        module: String,
    },
    /// A host, or something on another machine.
    Elsewhere,
}

impl Source {
    /// The source in an id such as `npm:notes`.
    pub fn of_id(id: &str) -> Option<Self> {
        let (prefix, _) = id.split_once(':')?;
        PREFIXES.into_iter().find(|(_, known)| *known == prefix).map(|(source, _)| source)
    }

    /// Whether it has releases, so that one name means the same code on every machine.
    pub fn is_package(self) -> bool {
        !matches!(self, Self::Host | Self::Command)
    }

    /// Whether `version` always names the same release.
    pub fn pins(self, version: &str) -> bool {
        let numbers = version.trim_start_matches(['v', '=']).split('.');
        let exact =
            numbers.take_while(|part| part.starts_with(|c: char| c.is_ascii_digit())).count();
        let is_commit = version.len() >= 7 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
        match self {
            Self::Image => version.contains(|c: char| c.is_ascii_digit()),
            _ if version.contains(['*', ' ', ',']) => false,
            Self::Npm => exact >= 3,
            Self::Pypi => exact >= 1,
            Self::Git => is_commit || exact >= 2 && !version.ends_with(".x"),
            Self::Host | Self::Command => false,
        }
    }
}

impl Software {
    pub(super) fn new(source: Source, name: impl Into<String>, origin: Origin) -> Self {
        Self { source, name: name.into(), version: None, origin }
    }

    /// The id that policies and fleets match on, such as `npm:@scope/name`.
    pub fn id(&self) -> String {
        let prefix = PREFIXES.into_iter().find(|(source, _)| *source == self.source);
        format!("{}:{}", prefix.map_or("", |(_, prefix)| prefix), self.name)
    }

    /// The index of the word that names it, if the launch downloads it.
    pub fn fetched_by(&self) -> Option<usize> {
        if let Origin::Fetched(word) = self.origin { Some(word) } else { None }
    }

    pub fn is_pinned(&self) -> bool {
        self.version.as_ref().is_some_and(|version| self.source.pins(version))
    }
}
