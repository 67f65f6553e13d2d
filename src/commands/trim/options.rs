//! The ways to save that a run did not ask for, each with what it would save.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Goal, OffCause, Pattern, Plan, plan};
use crate::audit::Audit;
use crate::audit::usage::Usage;
use crate::base::prose::is_safe_to_paste;
use crate::base::redact::{Mask, Safe, safe};

/// How many of the costliest servers are offered for `--drop`.
const DROPPED_SERVERS: usize = 3;

#[derive(Serialize, JsonSchema)]
pub struct TrimOption {
    /// What to add to `toolscore trim`.
    pub flags: Safe,
    /// By harness id, for those that it changes: the tokens saved in every request, on top of this
    /// plan. Null if the tools are not known.
    pub tokens_saved: IndexMap<Safe, Option<usize>>,
    /// The servers that it switches off.
    pub servers: Vec<Safe>,
    /// The most tools that it hides in any harness.
    pub tools: usize,
}

/// Those that lose nothing in use come first, and then the rest by what they save.
pub fn all(
    audit: &Audit,
    usage: &[Usage],
    goal: &Goal,
    plans: &[Plan],
    mask: &Mask,
) -> Vec<TrimOption> {
    let option =
        |flags: Safe, other: Goal| TrimOption::new(flags, plans, &plan(audit, usage, &other), mask);
    let unused = Goal { unused: true, ..goal.clone() };
    let uncalled =
        || option("--unused-tools".into(), Goal { unused_tools: true, ..unused.clone() });
    if !goal.is_plain() {
        return Vec::from_iter((goal.unused && !goal.unused_tools).then(uncalled).flatten());
    }
    let servers_alone = option("--unused".into(), unused.clone());
    let with_tools = uncalled()
        .filter(|option| Some(option.tools) > servers_alone.as_ref().map(|other| other.tools));
    let dropped = costliest(audit).filter_map(|name| {
        let drop = vec![Pattern::parse(&format!("{name}/*")).ok()?];
        option(safe!("--drop {}", mask.line(name)), Goal { drop, ..Goal::default() })
    });
    let read_only = option("--read-only".into(), Goal { read_only: true, ..Goal::default() });
    let mut lossy: Vec<TrimOption> = dropped.chain(read_only).collect();
    lossy.sort_by_key(|option| Reverse(option.most_saved()));
    servers_alone.into_iter().chain(with_tools).chain(lossy).collect()
}

fn costliest(audit: &Audit) -> impl Iterator<Item = &str> {
    let mut members = Vec::from_iter(audit.loadouts.iter().flat_map(|loadout| &loadout.members));
    members.sort_by_key(|member| Reverse(member.cost.up_front));
    let names: IndexSet<&str> = members.iter().map(|member| member.name.as_str()).collect();
    names.into_iter().filter(|name| is_safe_to_paste(name)).take(DROPPED_SERVERS)
}

impl TrimOption {
    /// `None` if `others` give up no more than `plans`.
    fn new(flags: Safe, plans: &[Plan], others: &[Plan], mask: &Mask) -> Option<Self> {
        let (mut tokens_saved, mut servers, mut tools) = (IndexMap::new(), IndexSet::new(), 0);
        for (plan, other) in plans.iter().zip(others) {
            let (loadout, off) = (plan.loadout, plan.choice.switched_off(plan.loadout));
            let mut newly_off = other.choice.switched_off(loadout);
            newly_off.retain(|id, cause| {
                !off.contains_key(id) && !matches!(cause, OffCause::DuplicateOf(_))
            });
            let lost = plan.after.cost.tools.saturating_sub(other.after.cost.tools);
            if lost > 0 || !newly_off.is_empty() {
                let saved = plan.after.cost.up_front.saturating_sub(other.after.cost.up_front);
                tokens_saved
                    .insert(loadout.config.profile().id.into(), (lost > 0).then_some(saved));
            }
            servers.extend(newly_off.keys().map(|id| mask.line(&loadout.entries()[*id].name)));
            tools = tools.max(lost);
        }
        (!tokens_saved.is_empty()).then(|| Self {
            flags,
            tokens_saved,
            servers: Vec::from_iter(servers),
            tools,
        })
    }

    pub fn most_saved(&self) -> Option<usize> {
        self.tokens_saved.values().copied().max().flatten()
    }
}
