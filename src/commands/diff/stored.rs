//! What a comparison needs of a stored report. Other fields are skipped, known or not, and every
//! string is masked again as it is read.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::base::redact::{Safe, SafeJson};
use crate::judge::policy::Finding;
use crate::report::installed::{Software, State, Status};

#[derive(Deserialize)]
pub struct Installed {
    pub toolscore_version: Safe,
    pub machine: Machine,
    pub request: Request,
    pub harnesses: IndexMap<Safe, Harness>,
    pub servers: Vec<Server>,
    pub findings: Vec<Finding>,
}

#[derive(Deserialize)]
pub struct Machine {
    pub id: Safe,
    pub home: Safe,
    pub project: Safe,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub include_unapproved: bool,
    pub harnesses: Vec<Safe>,
    pub only: Vec<Safe>,
}

#[derive(Deserialize)]
pub struct Harness {
    pub name: Safe,
    pub tokens: Option<u32>,
    #[serde(default)]
    pub unknown: usize,
    #[serde(default)]
    pub load: Vec<Load>,
}

#[derive(Deserialize)]
pub struct Load {
    pub server: Safe,
    pub tool: Safe,
    pub deferred: bool,
}

#[derive(Deserialize)]
pub struct Server {
    pub configured_in: Vec<Entry>,
    pub listings: Vec<Listing>,
}

#[derive(Deserialize)]
pub struct Entry {
    pub harness: Safe,
    pub name: Safe,
    pub enabled: bool,
    pub state: State,
    pub status: Status,
    pub reason: Option<Safe>,
    pub transport: Option<Safe>,
    pub command: Option<Safe>,
    pub version: Option<Safe>,
    /// `None` in a report of toolscore 0.1.
    pub runs: Option<Vec<Software>>,
    pub listing: Option<usize>,
}

#[derive(Deserialize)]
pub struct Listing {
    pub server_name: Option<Safe>,
    pub server_version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub instructions: Option<Safe>,
    pub tools: Vec<SafeJson>,
}

#[derive(Deserialize)]
pub struct Lint {
    pub server: LintServer,
    pub harnesses: Vec<LintHarness>,
    pub tools: Vec<LintTool>,
    pub findings: Vec<Finding>,
}

#[derive(Deserialize)]
pub struct LintServer {
    pub source: Safe,
    pub configured_as: Safe,
    pub name: Option<Safe>,
    pub version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub instructions: Option<Safe>,
}

#[derive(Deserialize)]
pub struct LintHarness {
    pub harness: Safe,
    #[serde(flatten)]
    pub row: Harness,
}

#[derive(Deserialize)]
pub struct LintTool {
    pub definition: SafeJson,
}

impl Listing {
    /// A tool without a name is under the empty one.
    pub fn by_name(&self) -> IndexMap<Safe, Vec<&SafeJson>> {
        let mut tools: IndexMap<_, Vec<_>> = IndexMap::new();
        for tool in &self.tools {
            tools.entry(tool.text_at("/name").unwrap_or_default()).or_default().push(tool);
        }
        tools
    }
}
