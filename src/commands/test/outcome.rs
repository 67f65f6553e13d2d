//! Whether a call passed, and what the server said, masked and cut.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::cases::CaseKind;
use super::validator::Validator;
use crate::audit::tokens;
use crate::base::redact::{Excerpt, Mask, Safe, safe};
use crate::judge::rules::compatibility::large_result;
use crate::mcp::catalog::Failed;
use crate::mcp::{Failure, FailureKind, Reply};

const SAID_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CaseOutcome {
    Passed,
    /// A valid case was answered with an error.
    Error,
    /// The answer breaks the protocol or the tool's output schema.
    BadResult,
    /// No recorded harness passes on a result this large.
    TooLarge,
    Crashed,
    TimedOut,
    /// It earns no credit.
    #[default]
    NotRun,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Judged {
    pub outcome: CaseOutcome,
    /// What happened, without a full stop.
    pub detail: Safe,
    /// The start of the result's or the error's text.
    pub said: Option<Safe>,
    /// The last lines of stderr after a crash.
    pub stderr: Option<Safe>,
    /// The size of a valid case's result: an o200k_base estimate of its text.
    pub result_tokens: Option<usize>,
    /// The same text in bytes, which is what harnesses limit.
    pub result_bytes: Option<usize>,
}

impl Judged {
    pub fn not_run(why: impl Into<Safe>) -> Self {
        Self::new(CaseOutcome::NotRun, why)
    }

    fn new(outcome: CaseOutcome, detail: impl Into<Safe>) -> Self {
        Self { outcome, detail: detail.into(), ..Self::default() }
    }

    fn saying(self, text: &str, mask: &Mask) -> Self {
        let masked = mask.excerpt(&Excerpt::start_of(text.as_bytes()));
        let lines = masked.lines().map(|line| line.slice(str::trim));
        let said = Safe::join(lines, " ").cut(SAID_CHARACTERS);
        Self { said: Some(said).filter(|said| !said.is_empty()), ..self }
    }
}

pub fn reply(kind: CaseKind, reply: &Reply, output_schema: Option<&Value>, mask: &Mask) -> Judged {
    let refused = match kind {
        CaseKind::Valid => CaseOutcome::Error,
        CaseKind::Edge => CaseOutcome::Passed,
    };
    let result = match reply {
        Ok(Ok(result)) => result,
        Ok(Err(error)) => {
            let detail = safe!("answered with error {}", i64::from(error.code));
            return Judged::new(refused, detail).saying(&error.message, mask);
        }
        Err(failure) => return unanswered(failure, refused, mask),
    };
    let text = text_of(result);
    let judged = if result["isError"] == true {
        Judged::new(refused, "answered with an error")
    } else if kind == CaseKind::Edge {
        Judged::new(CaseOutcome::Passed, "answered with a result")
    } else if let Some(violation) = violation(result, output_schema) {
        Judged::new(CaseOutcome::BadResult, mask.line(&violation).cut(SAID_CHARACTERS))
    } else {
        let result_tokens = Some(tokens::count(&mask.apply(&text)));
        let judged = match large_result::is_over_every_limit(text.len()) {
            true => {
                Judged::new(CaseOutcome::TooLarge, "gave a result that no harness passes on whole")
            }
            false => Judged::new(CaseOutcome::Passed, "succeeded"),
        };
        Judged { result_tokens, result_bytes: Some(text.len()), ..judged }
    };
    judged.saying(&text, mask)
}

/// Judges a call that the server answered, after which it did not answer a ping.
pub fn after_answer(failure: &Failure, mask: &Mask) -> Judged {
    let judged = unanswered(failure, CaseOutcome::Crashed, mask);
    Judged { detail: safe!("answered, but then {}", judged.detail), ..judged }
}

/// An HTTP error is an answer, unless it says that the call never reached the tool.
fn unanswered(failure: &Failure, refused: CaseOutcome, mask: &Mask) -> Judged {
    let outcome = match failure.kind {
        FailureKind::HttpStatus(401 | 429) => {
            let cause = mask.line(&failure.cause);
            return Judged::not_run(safe!("the server {}. {}", cause, failure.fix));
        }
        FailureKind::TimedOut | FailureKind::HttpStatus(504) => CaseOutcome::TimedOut,
        FailureKind::Ended
        | FailureKind::Unreachable
        | FailureKind::Tls
        | FailureKind::HttpStatus(502 | 503) => CaseOutcome::Crashed,
        FailureKind::HttpStatus(_) | FailureKind::Rpc(_) => refused,
        FailureKind::Broken | FailureKind::OverLimit => CaseOutcome::BadResult,
    };
    let Failed { cause, stderr, .. } = Failed::new(failure, mask);
    let stderr = Some(stderr).filter(|log| outcome == CaseOutcome::Crashed && !log.is_empty());
    Judged { stderr, ..Judged::new(outcome, cause) }
}

/// What would make a client reject a result that claims success.
fn violation(result: &Value, output_schema: Option<&Value>) -> Option<String> {
    let structured = result.get("structuredContent").filter(|it| !it.is_null());
    if result["resultType"].as_str().is_some_and(|kind| kind != "complete") {
        return Some("asked for more input instead of giving a result".to_owned());
    }
    if !result["content"].is_array() && structured.is_none() {
        return Some("gave a result without `content`".to_owned());
    }
    let schema = output_schema?;
    let Some(structured) = structured else {
        return Some("gave no `structuredContent`, though it has an output schema".to_owned());
    };
    match Validator::new(schema) {
        Ok(validator) => validator
            .violation(structured)
            .map(|why| format!("gave a result that does not fit its output schema: {why}")),
        Err(why) => Some(format!("has an output schema that cannot be used: {why}")),
    }
}

/// What a model would read: the text blocks, or else the structured result.
fn text_of(result: &Value) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    let texts =
        blocks.filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()));
    match (texts.collect::<Vec<_>>().join("\n"), result.get("structuredContent")) {
        (text, Some(structured)) if text.is_empty() => structured.to_string(),
        (text, _) => text,
    }
}
