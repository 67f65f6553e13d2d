//! How one harness's file of servers differs from the usual one.

use std::time::Duration;

use super::variables::Variables;
use crate::document::{Dialect, Node, Syntax};
use crate::model::launch::RemoteProtocol;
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
        withheld: &[],
        extension_settings: false,
        normalize: |_| {},
        variables: Variables::NONE,
    };

    pub fn syntax(&self) -> Syntax {
        Syntax::Json(self.dialect)
    }
}
