//! What every rule is written with: its description, and the findings that it makes. A finding's
//! text is masked when it enters a report.

use clap::ValueEnum;
use harnesses::document::{Diagnostic, Fix, Location};
use harnesses::model::entry::Entry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each text is one or more whole sentences, except the example.
pub struct Rule {
    pub id: &'static str,
    /// The usual one. Where a finding's differs, `what` says when.
    pub severity: Severity,
    pub needs: Needs,
    pub what: &'static str,
    pub why: &'static str,
    /// Something that trips the rule, shown as code.
    pub example: &'static str,
    pub fix: &'static str,
}

/// What a run must have for a rule to apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// Config files, with or without their machine.
    Files,
    /// Config files without their machine, as `check` has them.
    FilesAlone,
    /// All of a machine's configs.
    Machine,
    /// The session's variables and `PATH` too, which cannot be seen for another user.
    Variables,
    /// The servers' lists of tools.
    Tools,
}

impl Rule {
    /// The first sentence of `what`.
    pub fn summary(&self) -> &'static str {
        self.what.find(". ").map_or(self.what, |end| &self.what[..=end])
    }
}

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

/// A diagnosis that a rule has given a severity, with the harness and tool that it concerns.
#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong and what happens because of it: a sentence without a full stop.
    pub message: String,
    pub fix: Fix,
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
    pub fn finding(&'static self, message: impl Into<String>, fix: impl Into<Fix>) -> Finding {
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

    /// Reports what a harness's reader diagnosed as a finding of this rule.
    pub fn report(&'static self, diagnostic: &Diagnostic) -> Finding {
        let Diagnostic { at, server, message, fix, .. } = diagnostic;
        Finding {
            at: at.known().cloned(),
            server: server.clone(),
            ..self.finding(message, fix.clone())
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

/// Declares a group's `RULES`, and a `check` that runs them over a subject. Those after `;` need
/// more than the subject, so the group runs them itself.
macro_rules! group {
    ($subject:ty: $($rule:ident),+ $(,)? $(; $($other:ident),+ $(,)?)?) => {
        pub const RULES: &[&$crate::judge::rule::Rule] = &[$(&$rule::RULE,)+ $($(&$other::RULE,)+)?];

        pub fn check(subject: &$subject) -> Vec<$crate::judge::rule::Finding> {
            let mut findings = Vec::new();
            $(findings.extend($rule::check(subject));)+
            findings
        }
    };
}
pub(crate) use group;
