//! The report of `test`.

mod fixes;

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Examined;
use super::behaviour::{Scores, Tally, any_sent};
use super::calls::Trial;
use super::cases::CaseKind;
use super::judge::Judged;
use super::plan::{Planned, Skip};
use super::readiness::{self, Parts, Readiness, Weights};
use crate::base::redact::{Mask, Safe, SafeJson};
use crate::judge::definition::effect::Effect;
use crate::judge::grade::lint::Linted;
use crate::judge::grade::{Grade, ToolReview};
use crate::judge::policy::{Coverage, Measures, Policy, Spend, Verdict};
use crate::mcp::catalog::Failed;
use crate::report::SCHEMA_VERSION;
pub use fixes::{Fix, FixKind};

const TEXT_CHARACTERS: usize = 200;
const ARRAY_ITEMS: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Scorecard {
    pub schema_version: u32,
    pub server: Server,
    /// If so, the tools were listed and nothing else was sent, and `results` is the plan.
    pub dry_run: bool,
    /// Of behaviour. Null if no tool was called.
    pub grade: Option<Grade>,
    /// Of behaviour, from 0 to 1. Null if no tool was called.
    pub score: Option<f64>,
    pub scores: Scores,
    pub readiness: Readiness,
    pub tools: Vec<Tool>,
    pub results: Vec<CaseResult>,
    /// The most pressing first. A failed check of readiness holds its own fix.
    pub fixes: Vec<Fix>,
    /// What was asked for and had no effect.
    pub notes: Vec<Safe>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Server {
    /// The command line or URL.
    pub source: Safe,
    /// As the server gives them.
    pub name: Option<Safe>,
    pub version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    /// Why its tools could not be listed.
    pub failure: Option<Failure>,
}

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    pub needs_auth: bool,
    pub cause: Safe,
    /// The last lines of its stderr.
    pub stderr: Safe,
    /// What to do next.
    pub fix: Safe,
}

#[derive(Serialize, JsonSchema)]
pub struct Tool {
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

/// What a card is made with, whether or not the server could be listed.
pub struct Setting<'a> {
    pub source: Safe,
    /// The server's name in users' configs, masked.
    pub name: String,
    pub dry_run: bool,
    /// Those that do not need the tool list.
    pub parts: Parts,
    pub weights: Weights,
    pub policy: &'a Policy,
    pub folder: &'a Path,
    pub mask: &'a Mask,
}

impl Scorecard {
    pub fn new(examined: Examined, setting: Setting) -> Self {
        let Examined { listed, plan, trials, protocol } = examined;
        let Setting { source, name, dry_run, parts, weights, policy, folder, mask } = setting;
        let Linted { listed, review, findings, .. } = Linted::new(listed, name, true);
        // The gates need the score, and the score needs the findings that the policy leaves.
        let coverage = Coverage { rules: Vec::new(), folder };
        let mut verdict = policy.judge(&findings, &coverage, &Measures::default(), mask);
        let scores = Scores::new(&trials, &verdict.findings, review.tools.len());
        let measures = measures(scores.grade(), Some(review.footprint.total));
        verdict.gates = policy.gates.judge(&verdict.findings, &measures);

        let (tools, results) = by_tool(&review.tools, plan.tools, &trials, mask);
        let definitions = readiness::definitions(&review).filter(|_| !dry_run);
        Self {
            schema_version: SCHEMA_VERSION,
            server: Server {
                source,
                name: listed.server_name,
                version: listed.server_version,
                protocol_version: listed.protocol_version,
                failure: None,
            },
            dry_run,
            grade: scores.grade(),
            score: scores.total(),
            scores,
            readiness: Readiness::new(Parts { definitions, protocol, ..parts }, weights),
            fixes: fixes::all(&tools, &results, &verdict.findings),
            tools,
            results,
            notes: plan.notes,
            verdict,
        }
    }

    pub fn unlisted(failed: &Failed, setting: Setting) -> Self {
        let Setting { source, dry_run, parts, weights, policy, folder, mask, .. } = setting;
        let (cause, stderr) = (failed.cause.clone(), failed.stderr.clone());
        let fix = failed.advice();
        let failure = Some(Failure { needs_auth: failed.needs_auth, cause, stderr, fix });
        let coverage = Coverage { rules: Vec::new(), folder };
        Self {
            schema_version: SCHEMA_VERSION,
            server: Server { source, failure, ..Server::default() },
            dry_run,
            grade: None,
            score: None,
            scores: Scores::default(),
            readiness: Readiness::new(parts, weights),
            tools: Vec::new(),
            results: Vec::new(),
            fixes: Vec::new(),
            notes: Vec::new(),
            verdict: policy.judge(&[], &coverage, &measures(None, None), mask),
        }
    }
}

/// `trials` are in the order of the tools.
fn by_tool(
    reviews: &[ToolReview],
    plans: Vec<Result<Planned, Skip>>,
    trials: &[Trial],
    mask: &Mask,
) -> (Vec<Tool>, Vec<CaseResult>) {
    let (mut tools, mut results) = (Vec::new(), Vec::new());
    let mut rest = trials;
    for (index, (reviewed, planned)) in reviews.iter().zip(plans).enumerate() {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|trial| trial.tool == index));
        let tool = Tool::new(reviewed, planned.err(), own, mask);
        results.extend(own.iter().map(|trial| CaseResult::new(&tool.name, trial, mask)));
        tools.push(tool);
    }
    (tools, results)
}

/// `tokens` is `None` for a server that was not listed.
fn measures(grade: Option<Grade>, tokens: Option<usize>) -> Measures {
    let partial = tokens.is_none();
    Measures {
        findings_gap: partial.then(|| "the server was not listed".into()),
        grades: Some(vec![("behaviour".into(), grade)]),
        spends: Some(vec![Spend { by: "the server".into(), tokens: tokens.unwrap_or(0), partial }]),
    }
}

impl Tool {
    fn new(reviewed: &ToolReview, skipped: Option<Skip>, trials: &[Trial], mask: &Mask) -> Self {
        let valid = trials.iter().filter(|trial| trial.case.kind == CaseKind::Valid);
        let mut latencies: Vec<u64> = valid.filter_map(|trial| trial.latency_ms).collect();
        latencies.sort_unstable();
        Self {
            name: mask.line(&reviewed.name).cut(TEXT_CHARACTERS),
            effect: reviewed.effect,
            called: any_sent(trials),
            skipped,
            valid: Tally::of(trials, CaseKind::Valid),
            edge: Tally::of(trials, CaseKind::Edge),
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
