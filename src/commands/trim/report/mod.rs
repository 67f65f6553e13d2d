//! The report of `trim`.

mod change;
mod harness;
mod headline;

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

pub use change::{Change, Syntax};
pub use harness::{Figures, HarnessPlan, Hidden, SwitchedOff};

use super::goal::Unmatched;
use super::options::TrimOption;
use super::{Budget, Goal, Pattern, Plan};
use crate::audit::{Audit, Loadout};
use crate::base::place::Folders;
use crate::base::redact::{Mask, Safe, safe};
use crate::judge::policy::{Gate, Gates, Measures, Spend};
use crate::report::SCHEMA_VERSION;

/// What to switch off in each harness, and what it would then load.
#[derive(Serialize, JsonSchema)]
pub struct Trim {
    pub schema_version: u32,
    pub headline: Safe,
    pub request: TrimRequest,
    /// The changes of the kind `merge` were written.
    pub applied: bool,
    /// If the figures come from earlier launches and not from this run: when the oldest was, in RFC 3339.
    pub remembered_at: Option<Safe>,
    /// By id.
    pub harnesses: IndexMap<Safe, HarnessPlan>,
    /// Further ways to save: for a plain run all, and with `--unused` the uncalled tools.
    pub options: Vec<TrimOption>,
    /// The `--drop` globs that match no listed tool.
    pub unmatched: Vec<UnmatchedGlob>,
    /// `--max-tokens`, judged on the figures after the changes.
    pub gates: Vec<Gate>,
    #[serde(flatten)]
    pub folders: Folders,
    #[serde(skip)]
    pub generated_at: Timestamp,
}

#[derive(Serialize, JsonSchema)]
pub struct TrimRequest {
    pub launch: bool,
    /// The servers that the figures are limited to; empty for all.
    pub only: Vec<Safe>,
    pub unused: bool,
    pub unused_tools: bool,
    pub read_only: bool,
    pub keep: Vec<Safe>,
    pub drop: Vec<Safe>,
    pub max_tokens: Option<usize>,
    /// `--max-tokens N%`.
    pub max_percent: Option<usize>,
    /// Whether no flag asks to give anything up.
    #[serde(skip)]
    pub is_plain: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct UnmatchedGlob {
    pub glob: Safe,
    pub hint: Option<Safe>,
}

impl Trim {
    pub fn mark_applied(&mut self) {
        (self.applied, self.headline) = (true, safe!("Applied. {}", self.headline));
    }

    /// Whether tools were listed, now or earlier.
    pub fn has_figures(&self) -> bool {
        self.request.launch || self.remembered_at.is_some()
    }

    pub fn new(
        audit: &Audit,
        goal: &Goal,
        plans: &[Plan],
        options: Vec<TrimOption>,
        mask: &Mask,
    ) -> Self {
        let id = |plan: &Plan| Safe::from(plan.loadout.config.profile().id);
        let globs = |all: &[Pattern]| all.iter().map(|pattern| mask.line(pattern.text())).collect();
        let unmatched = goal.drop.iter().filter_map(|pattern| {
            let Unmatched { pattern, hint } = pattern.unmatched(audit)?;
            Some(UnmatchedGlob {
                glob: mask.line(pattern),
                hint: hint.map(|hint| mask.line(&hint)),
            })
        });
        let with_tools = audit.loadouts.iter().filter(|loadout| !loadout.members.is_empty());
        let remembered_at = with_tools.filter_map(Loadout::remembered_at).min();
        let spends = plans.iter().map(|plan| match plan.loadout.remembered_at() {
            Some(_) => Spend { by: id(plan), tokens: 0, partial: true },
            None => Spend {
                by: id(plan),
                tokens: plan.least_tokens.unwrap_or(plan.after.cost.up_front),
                partial: plan.after.unlisted.len() + plan.loadout.counts().unknown > 0,
            },
        });
        let measures = Measures { spends: Some(spends.collect()), ..Measures::default() };
        let (max_tokens, max_percent) = match goal.max_tokens {
            Some(Budget::Tokens(tokens)) => (Some(tokens), None),
            Some(Budget::Percent(percent)) => (None, Some(percent)),
            None => (None, None),
        };
        let budgets = plans
            .iter()
            .filter_map(|plan| Some((id(plan).to_string(), goal.budget(plan.loadout)?)));
        let gates = Gates { max_tokens, budgets: budgets.collect(), ..Gates::default() };
        let mut gates: Vec<Gate> = gates.judge_measures(&measures).collect();
        crate::judge::measures::explain_gates(audit, &mut gates);
        let report = Self {
            schema_version: SCHEMA_VERSION,
            headline: Safe::default(),
            request: TrimRequest {
                is_plain: goal.is_plain(),
                launch: audit.request.launch,
                only: audit.request.only.iter().map(|name| mask.line(name)).collect(),
                unused: goal.unused,
                unused_tools: goal.unused_tools,
                read_only: goal.read_only,
                keep: globs(&goal.keep),
                drop: globs(&goal.drop),
                max_tokens,
                max_percent,
            },
            harnesses: plans.iter().map(|plan| (id(plan), HarnessPlan::new(plan, mask))).collect(),
            remembered_at: remembered_at.map(|time| mask.line(&time.to_string())),
            generated_at: audit.finished_at,
            unmatched: unmatched.collect(),
            options,
            gates,
            applied: false,
            folders: Folders::of(&audit.host, mask),
        };
        let untried = if goal.max_tokens.is_some() && !report.has_figures() {
            "A budget needs --launch. "
        } else {
            ""
        };
        Self { headline: safe!("{}{}", untried, headline::of(&report)), ..report }
    }
}
