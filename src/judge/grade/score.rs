//! From findings to scores, and from scores to grades.

use std::collections::HashMap;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::rule::{Finding, Severity};
use crate::judge::rules;
use crate::judge::rules::server::near_duplicate;

const BEST_F: u32 = 59;
const BEST_C: u32 = 79;
const BEST_B: u32 = 89;
const MAX_SERVER_PENALTY: u32 = 30;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[value(rename_all = "UPPER")]
pub enum Grade {
    F,
    D,
    C,
    B,
    A,
}

impl Grade {
    pub fn of(score: u32) -> Self {
        match score {
            90.. => Self::A,
            80.. => Self::B,
            70.. => Self::C,
            60.. => Self::D,
            _ => Self::F,
        }
    }

    pub fn letter(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::B => "B",
            Self::C => "C",
            Self::D => "D",
            Self::F => "F",
        }
    }
}

/// What a finding of a rule costs its tool. What breaks or costs counts for more than wording.
pub fn penalty(rule: &str, severity: Severity) -> u32 {
    let [low, medium, high] = if is_on_wording(rule) { [4, 11, 30] } else { [12, 20, 40] };
    match severity {
        Severity::High => high,
        Severity::Medium => medium,
        Severity::Low => low,
        Severity::Info => 0,
    }
}

fn is_on_wording(id: &str) -> bool {
    id == near_duplicate::RULE.id || rules::tool::ON_WORDING.iter().any(|rule| rule.id == id)
}

/// Each rule counts once, with its most severe finding.
pub fn of_tool<'f>(findings: impl Iterator<Item = &'f Finding> + Clone) -> u32 {
    let lost =
        worst_by_rule(findings.clone()).map(|(rule, severity)| penalty(rule, severity)).sum();
    let best = if findings.into_iter().any(rules::tool::is_fatal) { BEST_F } else { 100 };
    100_u32.saturating_sub(lost).min(best)
}

/// The mean of the tools, less half the penalty of each finding `on_list`. A mean would hide one
/// broken tool among many, so each kind of fault `on_tools` costs the server as much again, and the
/// worst sets the best possible grade. A server without tools has no score.
pub fn of_server<'f>(
    tool_scores: &[u32],
    on_list: impl Iterator<Item = &'f Finding>,
    on_tools: impl Iterator<Item = &'f Finding>,
) -> Option<u32> {
    let count = tool_scores.len() as u64;
    let sum: u64 = tool_scores.iter().copied().map(u64::from).sum();
    let mean = (sum + count / 2).checked_div(count)? as u32;
    let is_fault =
        |&(rule, severity): &(&str, Severity)| severity > Severity::Low && !is_on_wording(rule);
    let on_list = on_list.map(|finding| (finding.rule.id, finding.severity));
    let counted: Vec<_> = worst_by_rule(on_tools).filter(is_fault).chain(on_list).collect();
    let lost: u32 = counted.iter().map(|(rule, severity)| penalty(rule, *severity) / 2).sum();
    let best = match counted.into_iter().filter(is_fault).map(|(_, severity)| severity).max() {
        Some(Severity::High) => BEST_C,
        Some(_) => BEST_B,
        None => 100,
    };
    Some(mean.saturating_sub(lost.min(MAX_SERVER_PENALTY)).min(best))
}

fn worst_by_rule<'f>(
    findings: impl Iterator<Item = &'f Finding>,
) -> impl Iterator<Item = (&'static str, Severity)> {
    let mut worst = HashMap::new();
    for finding in findings {
        let severity = worst.entry(finding.rule.id).or_insert(finding.severity);
        *severity = finding.severity.max(*severity);
    }
    worst.into_iter()
}
