//! How much of a file is parsed. A parsed value takes a few hundred bytes however short its text,
//! so the limit on a file's size alone would allow tens of gigabytes.

use std::path::Path;

use super::screen::Screening;
use super::{Fault, Location, Node, Value};

pub const MAX_DEPTH: usize = 128;
pub(super) const MAX_JSON_VALUES: usize = 5_000_000;
/// Of a file that is not JSON. Only JSON files hold a harness's state, and grow.
const MAX_SMALL_FILE_BYTES: usize = 8 << 20;
const MAX_TOML_VALUES: usize = 1_000_000;
/// In one table. A server takes several KiB on its way to the report.
const MAX_SERVERS: usize = 50_000;
const SERVERS_STILL_NAMED: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Depth,
    JsonValues,
    SmallFile,
    TomlValues,
    Servers,
}

impl Fault {
    /// For a file that is more work to read than plain JSON.
    pub(crate) fn unless_small(path: &Path, bytes: &[u8]) -> Option<Self> {
        (bytes.len() > MAX_SMALL_FILE_BYTES).then(|| Limit::SmallFile.fault(&Location::file(path)))
    }
}

impl Limit {
    pub fn fault(self, at: &Location) -> Fault {
        let fix =
            if matches!(self, Self::Depth) { "Flatten the file" } else { "Make the file smaller" };
        Fault::unreadable(at, self.cause(), fix)
    }

    fn cause(self) -> &'static str {
        match self {
            Self::Depth => "nesting deeper than the limit of 128",
            Self::JsonValues => "more than the limit of 5 million values",
            Self::SmallFile => "more than the limit of 8 MiB for this kind of file",
            Self::TomlValues => "more than the limit of 1 million values",
            Self::Servers => "more than the limit of 50,000 servers",
        }
    }

    /// Counts the signs that can start a value, in strings too, which errs on the safe side.
    pub fn passed_by_toml(text: &str) -> Option<Self> {
        if text.len() > MAX_SMALL_FILE_BYTES {
            return Some(Self::SmallFile);
        }
        let signs = text.bytes().filter(|byte| matches!(byte, b',' | b'=' | b'.' | b'['));
        (signs.count() > MAX_TOML_VALUES).then_some(Self::TomlValues)
    }
}

/// The limit that JSON text passes, as a noun phrase, for callers that parse it by themselves.
pub fn json_over_limit(text: &str) -> Option<&'static str> {
    Screening::of(text).over_limit.map(|(_, limit)| limit.cause())
}

/// Cuts short every table that may hold servers and passes the limit. Returns the first one's fault.
pub(super) fn cut_server_tables(node: &mut Node, may_hold_servers: bool) -> Option<Fault> {
    let Value::Table(members) = &mut node.value else { return None };
    let mut fault = None;
    if may_hold_servers && members.len() > MAX_SERVERS {
        members.truncate(SERVERS_STILL_NAMED);
        fault = Some(Limit::Servers.fault(&node.at));
    }
    for (key, member) in members.iter_mut() {
        let names_servers = ["mcp", "servers", "Servers"].iter().any(|end| key.ends_with(end));
        fault = fault.or(cut_server_tables(member, names_servers));
    }
    fault
}

/// The part of a refused file that is still searched for servers and secrets.
pub(super) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(1 << 20)]
}
