//! How one harness's file of servers differs from the usual one.

use std::time::Duration;

use super::server::Server;
use super::variables::Variables;
use crate::document::{Diagnostic, Dialect, Node, Syntax};
use crate::host::Host;
use crate::model::launch::{Process, RemoteProtocol};
use crate::reading::vocabulary::Vocabulary;

pub struct Format {
    pub vocabulary: Vocabulary,
    /// Other key paths that hold servers.
    pub more_tables: &'static [&'static [&'static str]],
    /// Whether the servers may stand at the file's root, under no key.
    pub bare_map: bool,
    pub dialect: Dialect,
    /// The keys of an entry that the harness reads. Listing `cwd`, `envFile`, `disabled`,
    /// `enabled`, `serverUrl` or a tool filter is what gives it its usual meaning.
    pub keys: &'static [&'static str],
    /// Keys of which the documents say nothing. They have no effect, and earn no finding.
    pub unconfirmed_keys: &'static [&'static str],
    /// The values of `type`, with `None` for a local server. If empty, `type` is ignored.
    pub types: &'static [(&'static str, Option<RemoteProtocol>)],
    pub untyped_url: RemoteProtocol,
    /// What 1 means in `timeout`, if that key limits the start.
    pub timeout_unit: Option<Duration>,
    /// Whether a number or a boolean in `env` makes the entry invalid.
    pub only_text_in_env: bool,
    /// Whether one invalid entry keeps all the servers of its file from loading.
    pub all_or_nothing: bool,
    /// Whether a server inherits only a few variables, such as `HOME` and `PATH`.
    pub inherits_only_basics: bool,
    /// Whether `PATH` in `env` is added to the inherited one.
    pub appends_path: bool,
    /// Whether a server is not started if its `envFile` is missing.
    pub needs_env_file: bool,
    /// Why toolscore cannot start a server that the harness can, given what it would start.
    pub needs_harness: fn(&Host, &Server, &Process) -> Option<Diagnostic>,
    /// Patterns of the harness's own variables that a server does not inherit.
    pub withheld: &'static [&'static str],
    /// Whether an entry with no command and no URL holds the settings of an extension's server.
    pub extension_settings: bool,
    /// Rewrites the harness's own ways to write an entry into the usual keys.
    pub normalize: fn(&mut Node),
    pub variables: Variables,
}

impl Format {
    /// The shape that most harnesses share. Where the documents name no dialect the lenient one is
    /// assumed, so that no file is called broken on a guess.
    pub const USUAL: Self = Self {
        vocabulary: Vocabulary::USUAL,
        more_tables: &[],
        bare_map: false,
        dialect: Dialect::JSONC,
        keys: &["command", "args", "env", "url", "headers"],
        unconfirmed_keys: &[],
        types: &[],
        untyped_url: RemoteProtocol::HttpThenSse,
        timeout_unit: None,
        only_text_in_env: false,
        all_or_nothing: false,
        inherits_only_basics: false,
        appends_path: false,
        needs_env_file: false,
        needs_harness: |_, _, _| None,
        withheld: &[],
        extension_settings: false,
        normalize: |_| {},
        variables: Variables::NONE,
    };

    pub fn syntax(&self) -> Syntax {
        Syntax::Json(self.dialect)
    }
}
