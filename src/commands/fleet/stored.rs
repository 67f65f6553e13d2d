//! What a fleet needs of a stored `installed` report. Other fields are skipped, known or not, and
//! every string is masked again as it is read.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::audit::identity::{Role, Source};
use crate::base::redact::{Mask, Safe, SafeJson, safe};
use crate::judge::grade::Grade;
use crate::judge::policy::Finding;
use crate::report::installed::{Scope, Software, State, Status, Transport, command};

#[derive(Deserialize, Serialize)]
pub struct Stored {
    pub schema_version: u32,
    pub toolscore_version: Safe,
    pub generated_at: Time,
    pub machine: Machine,
    pub request: Request,
    pub complete: bool,
    pub harnesses: BTreeMap<Safe, Harness>,
    pub servers: Vec<Server>,
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub ignored: u32,
}

/// In Unix seconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Time(pub i64);

#[derive(Deserialize, Serialize)]
pub struct Machine {
    pub id: Safe,
    pub user: Safe,
    pub project: Safe,
    pub os: Safe,
}

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub launch: bool,
    #[serde(default)]
    only: Vec<Safe>,
    #[serde(default)]
    harnesses: Vec<Safe>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Harness {
    pub servers: Option<u32>,
    missing: u32,
    unknown: u32,
    pub tools: Option<u32>,
    pub tokens: Option<u32>,
}

#[derive(Deserialize, Serialize)]
pub struct Server {
    name: Safe,
    pub identity: Option<Safe>,
    pub configured_in: Vec<Entry>,
    #[serde(default)]
    pub listings: Vec<Listing>,
}

#[derive(Deserialize, Serialize)]
pub struct Entry {
    pub harness: Safe,
    pub scope: Scope,
    pub config_path: Safe,
    pub line: Option<u32>,
    pub name: Safe,
    pub enabled: bool,
    pub state: State,
    pub status: Status,
    pub transport: Option<Transport>,
    pub command: Option<Safe>,
    pub version: Option<Safe>,
    /// Left out when absent, so that a report of toolscore 0.1 keeps its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runs: Option<Vec<Software>>,
    pub tools: Option<u32>,
    pub tokens: Option<u32>,
    pub grade: Option<Grade>,
    listing: Option<usize>,
}

#[derive(Deserialize, Serialize)]
pub struct Listing {
    pub server_version: Option<Safe>,
    pub tools: Tools,
}

/// A tool list, whatever the order of its tools and keys.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Tool>")]
pub struct Tools {
    pub id: Fingerprint,
    pub each: Vec<Tool>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "SafeJson")]
pub struct Tool {
    pub name: Safe,
    pub definition: Fingerprint,
}

/// Of masked text only, so it tells nothing of a secret.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Fingerprint(u64);

impl Stored {
    /// The same for every copy of a report, however it is indented.
    pub fn id(&self) -> Fingerprint {
        Fingerprint::of(self)
    }

    /// A run over some servers or harnesses did all that it was asked, but says nothing of the rest.
    pub fn is_narrowed(&self) -> bool {
        !self.request.only.is_empty() || !self.request.harnesses.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Server, &Entry)> {
        self.servers.iter().flat_map(|it| it.configured_in.iter().map(move |entry| (it, entry)))
    }
}

impl Harness {
    /// Whether the counts leave out a server, or may.
    pub fn is_partial(&self) -> bool {
        self.missing > 0 || self.unknown > 0
    }
}

impl Server {
    /// The public identity, or else the name behind `unknown:`.
    pub fn id(&self) -> Safe {
        self.identity.clone().unwrap_or_else(|| safe!("unknown:{}", self.name))
    }

    pub fn listing<'s>(&'s self, entry: &Entry) -> Option<&'s Listing> {
        self.listings.get(entry.listing?)
    }

    /// Whether it is a package, an image or a repository.
    pub fn is_package(&self) -> bool {
        Source::of_id(self.id().as_str()).is_some_and(Source::is_package)
    }

    /// Everything that the entry runs, its server first.
    pub fn runs(&self, entry: &Entry) -> Vec<Software> {
        let own =
            |identity| Software { identity, version: entry.version.clone(), role: Role::Server };
        let stored = entry.runs.clone();
        stored.unwrap_or_else(|| {
            command::runs(self.identity.clone().map(own), entry.command.as_ref())
        })
    }

    /// The version of the entry's server, if it is one release.
    pub fn pinned_version<'s>(&self, entry: &'s Entry) -> Option<&'s Safe> {
        entry.own_version().filter(|version| is_pinned(&self.id(), version))
    }

    /// The one asked for or installed, else the one that the server gave.
    pub fn version<'s>(&'s self, entry: &'s Entry) -> Option<&'s Safe> {
        entry.own_version().or_else(|| self.listing(entry)?.server_version.as_ref())
    }
}

impl Entry {
    fn own_version(&self) -> Option<&Safe> {
        self.version.as_ref().or_else(|| self.runs.as_ref()?.first()?.version.as_ref())
    }
}

pub fn is_pinned(identity: &Safe, version: &Safe) -> bool {
    Source::of_id(identity.as_str()).is_some_and(|source| source.pins(version.as_str()))
}

impl Time {
    /// RFC 3339, in UTC.
    pub fn text(self) -> Safe {
        let time = jiff::Timestamp::from_second(self.0).unwrap_or_default();
        Mask::default().line(&time.to_string())
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let time = String::deserialize(input)?.parse::<jiff::Timestamp>();
        time.map(|time| Self(time.as_second())).map_err(D::Error::custom)
    }
}

impl From<Vec<Tool>> for Tools {
    fn from(mut each: Vec<Tool>) -> Self {
        each.sort();
        Self { id: Fingerprint::of(&each), each }
    }
}

impl From<SafeJson> for Tool {
    fn from(tool: SafeJson) -> Self {
        let mut sorted: Value = tool.value().clone();
        sorted.sort_all_objects();
        Self {
            name: tool.text_at("/name").unwrap_or_default(),
            definition: Fingerprint::of(&sorted),
        }
    }
}

impl Fingerprint {
    fn of(value: &impl Serialize) -> Self {
        let hash = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
        Self(hash.iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// Sorts as the number does.
    pub fn text(self) -> Safe {
        safe!("{:016x}", self.0)
    }
}
