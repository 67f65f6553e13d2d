//! From findings to scores, and from scores to grades.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::rule::{Finding, Severity};
use crate::judge::rules;

const BEST_F: u32 = 59;
const BEST_C: u32 = 79;
const SERVER_PENALTY: u32 = 5;
const MAX_SERVER_PENALTIES: usize = 4;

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

/// What a finding of the tool rules costs its tool.
pub fn penalty(severity: Severity) -> u32 {
    match severity {
        Severity::High => 30,
        Severity::Medium => 12,
        Severity::Low => 4,
        Severity::Info => 0,
    }
}

/// Only the tool rules count.
pub fn of_tool(findings: &[Finding]) -> u32 {
    let counted = findings.iter().filter(|finding| finding.is_of(rules::tool::RULES));
    let score = 100_u32.saturating_sub(counted.map(|finding| penalty(finding.severity)).sum());
    if findings.iter().any(rules::tool::is_fatal) { score.min(BEST_F) } else { score }
}

/// The server rules count among the findings `on_list`, and the safety rules among `all`. A server
/// without tools has no score.
pub fn of_server<'f>(
    tool_scores: &[u32],
    on_list: &[Finding],
    mut all: impl Iterator<Item = &'f Finding>,
) -> Option<u32> {
    let count = tool_scores.len() as u64;
    let sum: u64 = tool_scores.iter().copied().map(u64::from).sum();
    let mean = (sum + count / 2).checked_div(count)? as u32;
    let counted = on_list
        .iter()
        .filter(|finding| finding.severity > Severity::Info && finding.is_of(rules::server::RULES));
    let score =
        mean.saturating_sub(counted.take(MAX_SERVER_PENALTIES).map(|_| SERVER_PENALTY).sum());
    let is_unsafe = all
        .any(|finding| finding.severity == Severity::High && finding.is_of(rules::safety::RULES));
    Some(if is_unsafe { score.min(BEST_C) } else { score })
}
