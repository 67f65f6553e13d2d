//! What to fix, in order: failures on valid input, crashes on bad input, then lint.

use schemars::JsonSchema;
use serde::Serialize;

use super::{CaseResult, TestedTool};
use crate::base::group::grouped_by;
use crate::base::prose::some_of;
use crate::base::redact::{Safe, safe};
use crate::commands::test::cases::CaseKind;
use crate::commands::test::outcome::CaseOutcome;
use crate::commands::test::plan::SkipReason;
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;

#[derive(Serialize, JsonSchema)]
pub struct Fix {
    pub kind: FixKind,
    pub tool: Option<Safe>,
    /// The rule's id and the finding's severity, for lint.
    pub rule: Option<Safe>,
    pub severity: Option<Severity>,
    pub message: Safe,
    pub fix: Safe,
    /// How many cases or findings it stands for. The message is that of the first.
    pub count: usize,
    /// The last lines of stderr after a crash.
    pub stderr: Option<Safe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FixKind {
    FailsOnValidInput,
    CrashesOnBadInput,
    /// No valid arguments could be made for the tool.
    Untestable,
    Lint,
}

impl Fix {
    fn new(kind: FixKind, tool: Option<&Safe>, message: &Safe, fix: Safe) -> Self {
        let (tool, message) = (tool.cloned(), message.clone());
        Self { kind, tool, rule: None, severity: None, message, fix, count: 1, stderr: None }
    }
}

pub fn all(tools: &[TestedTool], results: &[CaseResult], found: &[Finding]) -> Vec<Fix> {
    // A result that is too large has its finding.
    let needs_fix = |result: &&CaseResult| {
        result.has_failed() && result.judged.outcome != CaseOutcome::TooLarge
    };
    let failures = grouped_by(results.iter().filter(needs_fix), |result| {
        (&result.tool, result.kind == CaseKind::Valid, result.judged.outcome)
    });
    let mut fixes: Vec<Fix> =
        failures.values().map(|group| of_case(group[0], group.len())).collect();
    fixes.extend(tools.iter().filter_map(untestable));
    let rules =
        Finding::ranked(found).into_iter().filter(|group| group[0].severity > Severity::Info);
    fixes.extend(rules.map(|group| of_finding(group[0], group.len())));
    fixes.sort_by_key(|fix| fix.kind);
    fixes
}

fn of_case(result: &CaseResult, count: usize) -> Fix {
    let judged = &result.judged;
    let (kind, given) = match result.kind {
        CaseKind::Valid => (FixKind::FailsOnValidInput, safe!("`{}`", result.arguments_in_short())),
        CaseKind::Edge => (FixKind::CrashesOnBadInput, result.case.clone()),
    };
    let mut message = safe!("with {}, it {}", given, judged.detail);
    if let (CaseOutcome::Error, Some(said)) = (judged.outcome, &judged.said) {
        message = safe!("{}: {}", message, said.slice(|text| text.trim_end_matches('.')));
    }
    let fix = Fix::new(kind, Some(&result.tool), &message, fix(result));
    Fix { count, stderr: judged.stderr.clone(), ..fix }
}

fn fix(result: &CaseResult) -> Safe {
    match (result.judged.outcome, result.kind) {
        (CaseOutcome::Error, _) if !result.guessed.is_empty() => {
            let names: Vec<Safe> = result.guessed.iter().map(|name| safe!("`{}`", name)).collect();
            safe!(
                "put working `examples` in the schema, or pass real arguments with `--cases`: \
                 toolscore had to guess {}",
                some_of(&names, 3)
            )
        }
        (CaseOutcome::Error, _) => {
            "accept these arguments, or make the schema rule them out".into()
        }
        (CaseOutcome::BadResult, _) => {
            "return a result that keeps to the protocol and to the tool's output schema".into()
        }
        (CaseOutcome::TimedOut, CaseKind::Valid) => {
            "answer sooner, or raise `--timeout` if the work takes this long".into()
        }
        (_, CaseKind::Valid) => "catch the failure, and answer with `isError: true`".into(),
        (_, CaseKind::Edge) => "check the arguments first, and answer with `isError: true`".into(),
    }
}

fn untestable(tool: &TestedTool) -> Option<Fix> {
    let skip = tool.skipped.as_ref().filter(|skip| skip.reason == SkipReason::NoArguments)?;
    let fix = "mend the schema, or if it is right, pass arguments that fit with `--cases`";
    Some(Fix::new(FixKind::Untestable, Some(&tool.name), &skip.detail, fix.into()))
}

fn of_finding(finding: &Finding, count: usize) -> Fix {
    let fix = Fix::new(FixKind::Lint, finding.tool.as_ref(), &finding.message, finding.fix.clone());
    Fix { rule: Some(finding.rule.clone()), severity: Some(finding.severity), count, ..fix }
}
