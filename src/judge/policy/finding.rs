//! A finding as it leaves the program.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::group::grouped_by;
use crate::base::place::Place;
use crate::base::redact::{Mask, Safe};
use crate::judge::rule::Severity;
use crate::judge::rules::concerns_user;
use crate::judge::rules::tool::SHARED;

const MAX_CHARACTERS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: Safe,
    pub severity: Severity,
    pub message: Safe,
    pub fix: Safe,
    pub path: Option<Safe>,
    pub line: Option<u32>,
    /// Null after a secret on the same line, whose length it would tell.
    pub column: Option<u32>,
    pub harness: Option<Safe>,
    pub server: Option<Safe>,
    pub tool: Option<Safe>,
    /// The further tools that have the same fault for the same cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<Safe>,
    /// A JSON pointer into the tool's definition.
    pub pointer: Option<Safe>,
    /// Reports of toolscore 0.1 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audience: Option<Audience>,
}

/// Whom a finding is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    /// The user can mend it in a config, or it costs them a tool, a request or their safety.
    User,
    /// Only the server's author can mend it, and the user loses none of those.
    Author,
}

impl Finding {
    /// Masked, without repeats, the most severe first.
    pub fn all(findings: &[crate::judge::rule::Finding], mask: &Mask) -> Vec<Self> {
        let masked = findings.iter().map(|finding| Self::new(finding, mask));
        let mut all = Vec::from_iter(IndexSet::<Self>::from_iter(masked));
        all.sort_by_key(|finding| Reverse(finding.severity));
        all
    }

    /// Makes one finding of those that have one cause, such as a parameter that many tools share.
    pub fn merge_shared(findings: &mut Vec<Self>) {
        let mut first_of = HashMap::new();
        let firsts: Vec<usize> = (findings.iter().enumerate())
            .map(|(index, it)| match it.can_be_shared() {
                true => *first_of
                    .entry((&it.message, it.severity, &it.server, &it.path))
                    .or_insert(index),
                false => index,
            })
            .collect();
        for (index, &first) in firsts.iter().enumerate().filter(|(index, first)| index != *first) {
            let tool = findings[index].tool.take();
            findings[first].also_in.extend(tool);
        }
        let mut is_first = firsts.into_iter().enumerate().map(|(index, first)| index == first);
        findings.retain(|_| is_first.next() == Some(true));
        findings.shrink_to_fit();
    }

    /// The findings of each rule and severity together: the most severe first, then in the order given.
    pub fn ranked(findings: &[Self]) -> Vec<Vec<&Self>> {
        let mut groups = grouped_by(findings, |finding| (&finding.rule, finding.severity));
        groups.sort_by_key(|(_, severity), _| Reverse(*severity));
        groups.into_values().collect()
    }

    pub fn can_be_shared(&self) -> bool {
        SHARED.iter().any(|rule| rule.id == self.rule.as_str())
    }

    pub fn is_for_user(&self) -> bool {
        self.audience != Some(Audience::Author)
    }

    pub fn new(finding: &crate::judge::rule::Finding, mask: &Mask) -> Self {
        let text = |text: &str| mask.line(text).cut(MAX_CHARACTERS);
        let place = finding.at.as_ref().map(|at| Place::new(at, mask));
        Self {
            rule: finding.rule.id.into(),
            severity: finding.severity,
            message: text(&finding.message),
            fix: text(&finding.fix.text),
            line: place.as_ref().and_then(|place| place.line),
            column: place.as_ref().and_then(|place| place.column),
            path: place.map(|place| place.path),
            harness: finding.harness.map(Safe::from),
            server: finding.server.as_deref().map(text),
            tool: finding.tool.as_deref().map(text),
            also_in: Vec::new(),
            pointer: finding.pointer.as_deref().map(text),
            audience: Some(match concerns_user(finding.rule.id, finding.severity) {
                true => Audience::User,
                false => Audience::Author,
            }),
        }
    }
}
