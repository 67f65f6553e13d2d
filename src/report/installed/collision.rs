//! Pairs of tools that a model could take for one another.

use harnesses::model::offer::tool_name;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::Audit;
use crate::base::redact::{Mask, Safe};
use crate::judge::collisions::{Likeness, Overlap};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Collision {
    pub a: ToolRef,
    pub b: ToolRef,
    pub reason: Likeness,
    pub harnesses: Vec<Safe>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ToolRef {
    pub server: Safe,
    pub tool: Safe,
}

impl Collision {
    pub fn all(audit: &Audit, overlaps: &[Overlap], mask: &Mask) -> Vec<Self> {
        let mut harnesses: IndexMap<_, Vec<Safe>> = IndexMap::new();
        for overlap in overlaps {
            let loadout = &audit.loadouts[overlap.loadout];
            let named = |index: usize| {
                let tool = &loadout.offer.tools[index];
                (loadout.members[tool.server].name.as_str(), tool_name(loadout.definition(tool)))
            };
            for (&(a, b), &reason) in &overlap.pairs {
                let (a, b) = (named(a), named(b));
                let key = (a.min(b), a.max(b), reason);
                harnesses.entry(key).or_default().push(loadout.config.profile().id.into());
            }
        }
        let tool = |(server, tool)| ToolRef { server: mask.line(server), tool: mask.line(tool) };
        let collision =
            |((a, b, reason), harnesses)| Self { a: tool(a), b: tool(b), reason, harnesses };
        harnesses.into_iter().map(collision).collect()
    }
}
