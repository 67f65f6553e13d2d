//! The report of `test`.

mod fixes;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::behaviour::{Scores, Tally, any_sent};
use super::cases::CaseKind;
use super::evaluate::Evaluation;
use super::outcome::{CaseOutcome, Judged};
use super::plan::{Skip, Trial};
use super::readiness::Readiness;
use crate::base::redact::{Mask, Safe, SafeJson};
use crate::judge::definition::effect::Effect;
use crate::judge::grade::{Grade, ToolReview};
use crate::judge::policy::Verdict;
use crate::mcp::catalog::{Failed, Listed};
use crate::report::SCHEMA_VERSION;
pub use fixes::{Fix, FixKind};

const TEXT_CHARACTERS: usize = 200;
const ARRAY_ITEMS: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Scorecard {
    pub schema_version: u32,
    pub server: TestedServer,
    /// If so, the tools were listed and nothing else was sent, and `results` is the plan.
    pub dry_run: bool,
    /// Of behaviour. Null if no tool was called.
    pub grade: Option<Grade>,
    /// Of behaviour, from 0 to 1. Null if no tool was called.
    pub score: Option<f64>,
    pub scores: Scores,
    pub readiness: Readiness,
    pub tools: Vec<TestedTool>,
    pub results: Vec<CaseResult>,
    /// The most pressing first. A failed check of readiness holds its own fix.
    pub fixes: Vec<Fix>,
    /// What was asked for and had no effect.
    pub notes: Vec<Safe>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Server")]
pub struct TestedServer {
    /// The command line or URL.
    pub source: Safe,
    /// As the server gives them.
    pub name: Option<Safe>,
    pub version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    /// Why its tools could not be listed.
    pub failure: Option<ListingFailure>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Failure")]
pub struct ListingFailure {
    pub needs_auth: bool,
    pub cause: Safe,
    /// The last lines of its stderr.
    pub stderr: Safe,
    /// What to do next.
    pub fix: Safe,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Tool")]
pub struct TestedTool {
    pub name: Safe,
    pub effect: Effect,
    pub called: bool,
    /// Why no call was planned.
    pub skipped: Option<Skip>,
    pub valid: Tally,
    pub edge: Tally,
    /// The median over the valid cases that were answered.
    pub latency_ms: Option<u64>,
    /// Of its definition: an o200k_base estimate.
    pub tokens: usize,
    /// Of the largest result of a valid case.
    pub result_tokens: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct CaseResult {
    pub tool: Safe,
    pub kind: CaseKind,
    pub case: Safe,
    /// With long strings and arrays cut.
    pub arguments: SafeJson,
    /// The parameters for which the schema gave no clue.
    pub guessed: Vec<Safe>,
    #[serde(flatten)]
    pub judged: Judged,
    pub latency_ms: Option<u64>,
}

impl Scorecard {
    /// `source` is the server's command line or URL, and `failed` says why it could not be listed.
    pub fn new(
        evaluation: Evaluation,
        source: Safe,
        failed: Option<&Failed>,
        dry_run: bool,
        mask: &Mask,
    ) -> Self {
        let Evaluation { linted, plan, scores, readiness, verdict } = evaluation;
        let (listed, reviews) =
            linted.map(|linted| (linted.listed, linted.review.tools)).unwrap_or_default();
        let (mut tools, mut results) = (Vec::new(), Vec::new());
        for (review, planned) in reviews.iter().zip(&plan.tools) {
            let trials = planned.as_ref().map_or(&[][..], |planned| &planned.trials);
            let tool = TestedTool::new(review, planned.as_ref().err().cloned(), trials, mask);
            results.extend(trials.iter().map(|trial| CaseResult::new(&tool.name, trial, mask)));
            tools.push(tool);
        }
        let failure = failed.map(|failed| ListingFailure {
            needs_auth: failed.needs_auth,
            cause: failed.cause.clone(),
            stderr: failed.stderr_with_error(),
            fix: failed.advice(),
        });
        let Listed { server_name: name, server_version: version, protocol_version, .. } = listed;
        Self {
            schema_version: SCHEMA_VERSION,
            server: TestedServer { source, name, version, protocol_version, failure },
            dry_run,
            grade: scores.grade(),
            score: scores.total(),
            scores,
            readiness,
            fixes: fixes::all(&tools, &results, &verdict.findings),
            tools,
            results,
            notes: plan.notes,
            verdict,
        }
    }
}

impl TestedTool {
    fn new(reviewed: &ToolReview, skipped: Option<Skip>, trials: &[Trial], mask: &Mask) -> Self {
        let valid = trials.iter().filter(|trial| trial.case.kind == CaseKind::Valid);
        let mut latencies: Vec<u64> = valid.filter_map(|trial| trial.latency_ms).collect();
        latencies.sort_unstable();
        Self {
            name: mask.line(&reviewed.name).cut(TEXT_CHARACTERS),
            effect: reviewed.effect,
            called: any_sent(trials.iter()),
            skipped,
            valid: Tally::of(trials.iter(), CaseKind::Valid),
            edge: Tally::of(trials.iter(), CaseKind::Edge),
            latency_ms: latencies.get(latencies.len() / 2).copied(),
            tokens: reviewed.footprint.tokens,
            result_tokens: trials.iter().filter_map(|trial| trial.judged.result_tokens).max(),
        }
    }
}

impl CaseResult {
    fn new(tool: &Safe, trial: &Trial, mask: &Mask) -> Self {
        let short = |text: &String| mask.line(text).cut(TEXT_CHARACTERS);
        let mut arguments = trial.case.arguments.clone();
        shorten(&mut arguments, mask);
        Self {
            tool: tool.clone(),
            kind: trial.case.kind,
            case: short(&trial.case.name),
            arguments: mask.json(arguments),
            guessed: trial.case.guessed.iter().map(short).collect(),
            judged: trial.judged.clone(),
            latency_ms: trial.latency_ms,
        }
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.judged.outcome, CaseOutcome::Passed | CaseOutcome::NotRun)
    }

    /// On one line.
    pub fn arguments_in_short(&self) -> Safe {
        let lines = self.arguments.pretty();
        Safe::join(lines.lines().map(|line| line.slice(str::trim)), " ").cut(120)
    }
}

/// Masks before it cuts, since half a secret would not be recognised.
fn shorten(value: &mut Value, mask: &Mask) {
    match value {
        Value::String(text) => *text = mask.text(text).cut(TEXT_CHARACTERS).to_string(),
        Value::Array(items) => {
            if items.len() > ARRAY_ITEMS {
                items.splice(ARRAY_ITEMS.., ["…".into()]);
            }
            items.iter_mut().for_each(|item| shorten(item, mask));
        }
        Value::Object(members) => members.values_mut().for_each(|member| shorten(member, mask)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
