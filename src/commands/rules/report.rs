//! The report of `rules`: the registry itself.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::redact::Safe;
use crate::judge::rule::Severity;
use crate::judge::rules::GROUPS;
use crate::report::SCHEMA_VERSION;

#[derive(Serialize, JsonSchema)]
pub struct Rules {
    pub schema_version: u32,
    pub rules: Vec<RuleRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct RuleRow {
    pub id: Safe,
    pub group: Safe,
    /// The usual one. Where a finding's differs, `what` says when.
    pub severity: Severity,
    pub summary: Safe,
    pub what: Safe,
    pub why: Safe,
    pub example: Safe,
    pub fix: Safe,
}

impl Rules {
    /// All of them, or the one with this id.
    pub fn new(id: Option<&str>) -> Self {
        let mut rules = Vec::new();
        for group in GROUPS.iter() {
            let wanted = group.rules.iter().filter(|rule| id.is_none_or(|id| id == rule.id));
            rules.extend(wanted.map(|rule| RuleRow {
                id: rule.id.into(),
                group: group.title.into(),
                severity: rule.severity,
                summary: rule.summary().into(),
                what: rule.what.into(),
                why: rule.why.into(),
                example: rule.example.into(),
                fix: rule.fix.into(),
            }));
        }
        Self { schema_version: SCHEMA_VERSION, rules }
    }
}
