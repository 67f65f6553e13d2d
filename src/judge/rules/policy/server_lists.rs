//! The servers that a policy allows or denies.

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::identity::{Pattern, Role};

#[derive(Default)]
pub struct ServerLists {
    /// `None` allows every server that is not denied.
    pub allow: Option<Vec<Pattern>>,
    pub deny: Vec<Pattern>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Breach {
    Denied,
    NotAllowed,
}

/// One thing that an entry runs.
pub struct Candidate {
    pub role: Role,
    /// Such as `npm:name`.
    pub id: String,
    pub version: Option<String>,
}

impl ServerLists {
    pub fn is_empty(&self) -> bool {
        self.allow.is_none() && self.deny.is_empty()
    }

    /// Nothing that an entry runs may be denied. Its server must be allowed, under any of its names,
    /// and so must each further package that it fetches. Returns what is at fault, if that is known.
    pub fn breach<'c>(&self, runs: &'c [Candidate]) -> Option<(Breach, Option<&'c Candidate>)> {
        if let Some(denied) = runs.iter().find(|run| run.matches(&self.deny)) {
            return Some((Breach::Denied, Some(denied)));
        }
        let allowed = self.allow.as_ref()?;
        let mut names = runs.iter().filter(|run| matches!(run.role, Role::Server | Role::Alias));
        if !names.any(|run| run.matches(allowed)) {
            return Some((Breach::NotAllowed, runs.first()));
        }
        let step = runs.iter().find(|run| run.role == Role::Step && !run.matches(allowed))?;
        Some((Breach::NotAllowed, Some(step)))
    }
}

impl Candidate {
    fn matches(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| pattern.matches(&self.id, self.version.as_deref()))
    }
}
