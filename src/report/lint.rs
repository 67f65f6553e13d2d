//! The report of `lint`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::SCHEMA_VERSION;
use crate::audit::tokens::Basis;
use crate::base::place::{Folders, Place};
use crate::base::prose::counted;
use crate::base::redact::{Mask, Safe, SafeJson, safe};
use crate::judge::definition::effect::Effect;
use crate::judge::definition::footprint::{Footprint, ToolFootprint};
use crate::judge::grade::lint::{DefaultCost, Gap, Linted};
use crate::judge::grade::{Grade, ToolReview};
use crate::judge::policy::Verdict;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Lint {
    pub schema_version: u32,
    pub server: Server,
    pub summary: Summary,
    /// False if `--source` left something unknown. A launch may then give another grade.
    #[serde(default = "complete_by_default")]
    pub complete: bool,
    /// In o200k_base tokens, before a harness renames or wraps anything.
    pub footprint: Footprint,
    /// What the server costs in each harness with its default settings.
    pub harnesses: Vec<HarnessCost>,
    pub effects: Effects,
    pub tools: Vec<Tool>,
    /// What `--source` could not tell without running the server. If there is any, grades and
    /// token counts cover only the rest.
    #[serde(default)]
    pub unknown: Vec<Unknown>,
    /// What was not checked, and why. The last ones put `unknown` into words, one each.
    pub notes: Vec<Safe>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Server {
    /// The file, command line or URL.
    pub source: Safe,
    /// The name that the harnesses' costs and name lengths assume.
    pub configured_as: Safe,
    /// As the server gives them.
    pub name: Option<Safe>,
    pub version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub instructions: Option<Safe>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Null for a server without tools.
    pub grade: Option<Grade>,
    pub score: Option<u32>,
    pub tools: usize,
    /// The sum over the tools, without the instructions.
    pub tokens: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HarnessCost {
    pub harness: Safe,
    pub name: Safe,
    /// Those that reach the model.
    pub tools: usize,
    /// In every request.
    pub tokens: usize,
    pub tokens_if_all_loaded: usize,
    /// That of the harness's default model.
    #[serde(default)]
    pub token_basis: Basis,
    /// Whether the short view has a row for it.
    #[serde(skip)]
    pub always_listed: bool,
}

/// The tools' effects, and where they disagree with `readOnlyHint`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Effects {
    pub read: usize,
    pub write: usize,
    pub destructive: usize,
    pub unknown: usize,
    /// The grave error: the hint is false, yet the tool is called `read`.
    pub writers_called_read: Vec<Safe>,
    /// The small one: the hint is true, yet the tool is called something else.
    pub readers_not_called_read: Vec<Safe>,
    pub without_hint: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    /// `#3` for the third tool of the list, if it has no name.
    pub name: Safe,
    pub grade: Grade,
    pub score: u32,
    pub tokens: usize,
    pub footprint: ToolFootprint,
    pub effect: Effect,
    pub definition: SafeJson,
    /// Where `--source` found it.
    pub defined_at: Option<Place>,
    /// False if a part is unknown. The score is then the most that the tool can have.
    #[serde(default = "complete_by_default")]
    pub complete: bool,
}

/// A report without `complete` came from a launch or a tool list, and those are always complete.
fn complete_by_default() -> bool {
    true
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unknown {
    #[serde(flatten)]
    pub at: Place,
    /// Null for what belongs to no listed tool, such as a file with a syntax error.
    pub tool: Option<Safe>,
    /// JSON pointers into the tool's definition.
    pub pointers: Vec<Safe>,
    pub cause: Safe,
}

impl Unknown {
    pub fn sentence(&self) -> Safe {
        safe!("{}: {}.", Folders::default().place(&self.at), self.cause)
    }
}

impl Lint {
    pub fn new(linted: Linted, verdict: Verdict, source: Safe, mask: &Mask) -> Self {
        let name = mask.line(&linted.name);
        let Linted { listed, review, costs, gap, .. } = linted;
        let costs = costs.into_iter().map(|DefaultCost { profile, basis, cost }| HarnessCost {
            token_basis: basis,
            harness: profile.id.into(),
            name: profile.name.into(),
            tools: cost.tools,
            tokens: cost.up_front,
            tokens_if_all_loaded: cost.if_all_loaded,
            always_listed: profile.always_listed,
        });
        let page_note = (gap == Some(Gap::OnePage))
            .then(|| "The list has a next cursor, so the server has more tools than these.".into());
        let tools = review.tools.iter().zip(listed.catalogue.tools);
        Self {
            schema_version: SCHEMA_VERSION,
            server: Server {
                source,
                configured_as: name,
                name: listed.server_name,
                version: listed.server_version,
                protocol_version: listed.protocol_version,
                instructions: listed.catalogue.instructions.map(|text| mask.text(&text)),
            },
            summary: Summary {
                grade: review.grade,
                score: review.score,
                tools: review.tools.len(),
                tokens: review.footprint.tools,
            },
            complete: gap.is_none(),
            footprint: review.footprint,
            harnesses: costs.collect(),
            effects: Effects::of(&review.tools, mask),
            unknown: Vec::new(),
            notes: language_note(&review.tools).into_iter().chain(page_note).collect(),
            tools: tools.map(|(tool, definition)| Tool::new(tool, definition, mask)).collect(),
            verdict,
        }
    }
}

impl Tool {
    fn new(tool: &ToolReview, definition: Value, mask: &Mask) -> Self {
        Self {
            name: mask.line(&tool.name),
            grade: tool.grade,
            score: tool.score,
            tokens: tool.footprint.tokens,
            footprint: tool.footprint,
            effect: tool.effect,
            definition: mask.json(definition),
            defined_at: None,
            complete: true,
        }
    }
}

impl Effects {
    fn of(tools: &[ToolReview], mask: &Mask) -> Self {
        let count = |effect| tools.iter().filter(|tool| tool.effect == effect).count();
        let contradicting = |hint: bool| {
            let hinted = tools.iter().filter(|tool| tool.read_only_hint == Some(hint));
            let wrong = hinted.filter(|tool| (tool.effect == Effect::Read) != hint);
            wrong.map(|tool| mask.line(&tool.name)).collect()
        };
        Self {
            read: count(Effect::Read),
            write: count(Effect::Write),
            destructive: count(Effect::Destructive),
            unknown: count(Effect::Unknown),
            writers_called_read: contradicting(false),
            readers_not_called_read: contradicting(true),
            without_hint: tools.iter().filter(|tool| tool.read_only_hint.is_none()).count(),
        }
    }
}

fn language_note(tools: &[ToolReview]) -> Option<Safe> {
    let count = tools.iter().filter(|tool| !tool.is_english).count();
    (count > 0).then(|| {
        safe!(
            "The rules that read English were skipped for {} in another language.",
            counted(count, "description")
        )
    })
}
