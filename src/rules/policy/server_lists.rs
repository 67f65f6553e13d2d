//! The servers that a policy allows or denies.

use globset::GlobMatcher;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default)]
pub struct ServerLists {
    /// `None` allows every server that is not denied.
    pub allow: Option<Vec<GlobMatcher>>,
    pub deny: Vec<GlobMatcher>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Breach {
    Denied,
    NotAllowed,
}

impl ServerLists {
    pub fn breach(&self, identity: Option<&str>, version: Option<&str>) -> Option<Breach> {
        let spellings = spellings(identity, version);
        let listed = |patterns: &[GlobMatcher]| {
            patterns.iter().any(|glob| spellings.iter().any(|it| glob.is_match(it)))
        };
        match &self.allow {
            _ if listed(&self.deny) => Some(Breach::Denied),
            Some(allowed) if !listed(allowed) => Some(Breach::NotAllowed),
            _ => None,
        }
    }
}

/// What a pattern may call a server. `identity` is such as `npm:name`; a pattern may leave out the
/// prefix or add `@version`.
pub fn spellings(identity: Option<&str>, version: Option<&str>) -> Vec<String> {
    let names =
        identity.into_iter().flat_map(|id| [Some(id), id.split_once(':').map(|it| it.1)]).flatten();
    names
        .flat_map(|name| [Some(name.to_owned()), version.map(|it| format!("{name}@{it}"))])
        .flatten()
        .collect()
}
