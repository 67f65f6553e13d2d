//! Which tools are called, and with what. A tool that may have effects is not called unless the
//! author names it.

use std::collections::HashMap;

use globset::GlobMatcher;
use harnesses::model::offer::tool_name;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::cases::file::Authored;
use super::cases::{Case, Cases, Refused};
use super::outcome::Judged;
use crate::base::redact::{Mask, Safe, safe};
use crate::base::suggest::did_you_mean;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;

const TEXT_CHARACTERS: usize = 300;

/// What the author asked for.
pub struct Choices {
    pub call: Vec<GlobMatcher>,
    pub cases: Authored,
    pub dry_run: bool,
}

#[derive(Default)]
pub struct Plan {
    /// One for each listed tool.
    pub tools: Vec<Result<Planned, Skip>>,
    /// Remarks on the `--call` and `--cases` choices that have no effect.
    pub notes: Vec<Safe>,
}

/// A tool to call. Its name and schemas are unmasked, since the server goes by them.
pub struct Planned {
    pub name: String,
    pub input_schema: Value,
    pub output_schema: Option<Value>,
    /// The valid cases come first.
    pub trials: Vec<Trial>,
}

/// One call to a tool, and what came of it. It counts as not run until the call is made.
pub struct Trial {
    pub case: Case,
    pub judged: Judged,
    pub latency_ms: Option<u64>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Skip {
    pub reason: SkipReason,
    pub detail: Safe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It may have effects, and no `--call` names it.
    NeedsCall,
    /// It has no name of its own, or runs only as a task.
    NotCallable,
    /// No valid arguments could be made.
    NoArguments,
}

impl Plan {
    /// `raw` and `masked` are the same list. Cases come from the masked one, so they hold no
    /// part of a secret.
    pub fn new(raw: &[Value], masked: &[Value], choices: &Choices, mask: &Mask) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        raw.iter().for_each(|tool| *uses.entry(tool_name(tool)).or_default() += 1);
        let mut notes = unmatched_choices(raw, choices);
        let mut plan_tool = |raw: &Value, tool: &Tool| {
            let name = tool_name(raw);
            let authored = choices.cases.get(name).map_or(&[][..], Vec::as_slice);
            if let Some(why) = why_not_callable(tool, uses.get(name) != Some(&1)) {
                return Err(Skip { reason: SkipReason::NotCallable, detail: why.into() });
            }
            let is_named = choices.call.iter().any(|glob| glob.is_match(name));
            if let Some(detail) = possible_effects(tool).filter(|_| !is_named) {
                if !authored.is_empty() {
                    notes.push(format!("The cases for `{name}` are used only with `--call`."));
                }
                return Err(Skip { reason: SkipReason::NeedsCall, detail });
            }
            let cases = Cases::of(tool, authored).map_err(|why| Skip {
                reason: SkipReason::NoArguments,
                detail: mask.line(&why).cut(TEXT_CHARACTERS),
            })?;
            notes.extend(cases.refused.iter().map(|Refused { case, why }| {
                format!("Left out {case} of `{name}`, which does not fit the input schema: {why}.")
            }));
            let output_schema = raw.get("outputSchema").filter(|it| !it.is_null()).cloned();
            let unsent = |case| Trial {
                case,
                judged: Judged::not_run("this is a dry run"),
                latency_ms: None,
            };
            let trials = cases.all.into_iter().map(unsent).collect();
            Ok(Planned {
                name: name.to_owned(),
                input_schema: raw["inputSchema"].clone(),
                output_schema,
                trials,
            })
        };
        let tools = raw.iter().zip(masked).map(|(raw, masked)| plan_tool(raw, &Tool::read(masked)));
        let tools = tools.collect();
        Self {
            tools,
            notes: notes.iter().map(|note| mask.line(note).cut(TEXT_CHARACTERS)).collect(),
        }
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.tools.iter().flatten().flat_map(|tool| &tool.trials)
    }
}

/// Why the tool cannot be called, even if `--call` names it.
fn why_not_callable(tool: &Tool, shares_name: bool) -> Option<&'static str> {
    if tool.name.is_empty() {
        Some("has no name")
    } else if shares_name {
        Some("shares its name, so a call could reach another tool")
    } else if tool.definition["execution"]["taskSupport"] == "required" {
        Some("runs only as a task")
    } else {
        None
    }
}

/// Why a call may have effects.
fn possible_effects(tool: &Tool) -> Option<Safe> {
    match (tool.hint("readOnlyHint"), tool.effect) {
        (Some(true), Effect::Read) => None,
        (Some(true), Effect::Unknown) => {
            Some("annotated read-only, but its effect is unclear".into())
        }
        (Some(true), effect) => {
            Some(safe!("annotated read-only, but classified as {}", effect.label()))
        }
        _ => Some("not annotated read-only".into()),
    }
}

fn unmatched_choices(tools: &[Value], choices: &Choices) -> Vec<String> {
    let names = || tools.iter().map(tool_name);
    let note = |what: String, typed: &str| match did_you_mean(typed, names()) {
        Some(question) => format!("{what} {question}"),
        None => what,
    };
    let globs = choices.call.iter().filter(|glob| !names().any(|name| glob.is_match(name)));
    let globs = globs.map(|glob| glob.glob().glob());
    let globs = globs.map(|glob| note(format!("`--call {glob}` matches no tool."), glob));
    let cases = choices.cases.keys().filter(|tool| !names().any(|name| name == *tool));
    let cases =
        cases.map(|name| note(format!("`--cases` names `{name}`, which is no tool."), name));
    globs.chain(cases).collect()
}
