//! What a rule found. Its text is masked when it enters a report.

use clap::ValueEnum;
use harnesses::document::Location;
use harnesses::model::entry::Entry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rule;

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
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

/// What a finding can take as wholly known. `lint --source` withdraws the finding where only
/// running the server would show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Description,
    /// The input schema's properties, types and keywords.
    Schema,
    /// The parameters' descriptions and defaults.
    ParameterTexts,
    Annotations,
    OutputSchema,
    /// That the tools are all in one server's list at once.
    OneList,
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong and what happens because of it: a sentence without a full stop.
    pub message: String,
    /// An imperative sentence without a full stop.
    pub fix: String,
    pub at: Option<Location>,
    /// A harness's id.
    pub harness: Option<&'static str>,
    pub server: Option<String>,
    pub tool: Option<String>,
    /// A JSON pointer into the tool's definition.
    pub pointer: Option<String>,
    pub rests_on: &'static [Basis],
}

impl Rule {
    pub fn finding(&'static self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            message: message.into(),
            fix: fix.into(),
            at: None,
            harness: None,
            server: None,
            tool: None,
            pointer: None,
            rests_on: &[],
        }
    }
}

impl Finding {
    pub fn is_of(&self, rules: &[&Rule]) -> bool {
        rules.iter().any(|rule| std::ptr::eq(*rule, self.rule))
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn at(self, at: &Location) -> Self {
        Self { at: Some(at.clone()), ..self }
    }

    pub fn harness(self, id: &'static str) -> Self {
        Self { harness: Some(id), ..self }
    }

    pub fn server(self, name: &str) -> Self {
        Self { server: Some(name.to_owned()), ..self }
    }

    /// Names the entry's server, and its place unless a closer one is set.
    pub fn entry(self, entry: &Entry) -> Self {
        Self {
            at: self.at.or_else(|| Some(entry.at.clone())),
            server: Some(entry.name.clone()),
            ..self
        }
    }

    pub fn tool(self, name: &str) -> Self {
        Self { tool: Some(name.to_owned()), ..self }
    }

    pub fn pointer(self, pointer: impl Into<String>) -> Self {
        Self { pointer: Some(pointer.into()), ..self }
    }

    pub fn rests_on(self, rests_on: &'static [Basis]) -> Self {
        Self { rests_on, ..self }
    }
}
