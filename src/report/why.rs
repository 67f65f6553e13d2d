//! The report of `why`.

use harnesses::entry::Reason;
use harnesses::offer::{self, Offered, tool_name};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA_VERSION;
use super::installed::{EntryRow, State, Status};
use crate::audit::{Audit, EntryRef, Loadout};
use crate::grade::Reviews;
use crate::place::{Folders, Place};
use crate::prose::listed;
use crate::redact::{Mask, Safe, safe};
use crate::why::Matches;

/// Every definition of a server or tool, and why it does or does not load in each harness.
#[derive(Serialize, JsonSchema)]
pub struct Why {
    pub schema_version: u32,
    pub name: Safe,
    pub headline: Safe,
    /// The name of each harness that was asked, by id.
    pub harnesses: IndexMap<Safe, Safe>,
    /// Of the server, or of the servers that have the tool. In each harness the winner is first.
    pub definitions: Vec<EntryRow>,
    /// The tool; or, for a server that was launched, those of its tools that the model does not get.
    pub tools: Vec<ToolRow>,
    /// Servers that load but were not listed, any of which may have the tool.
    pub unlisted: Vec<Safe>,
    #[serde(flatten)]
    pub folders: Folders,
}

#[derive(Serialize, JsonSchema)]
pub struct ToolRow {
    pub harness: Safe,
    pub server: Safe,
    pub tool: Safe,
    pub exposed_as: Safe,
    pub fate: Fate,
    pub reason: Option<Safe>,
    pub set_at: Option<Place>,
    pub remedy: Option<Safe>,
    /// In every request.
    pub tokens: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Sent,
    Deferred,
    Filtered,
    Dropped,
    Replaced,
}

impl Why {
    pub fn new(audit: &Audit, name: &str, matches: &Matches, mask: &Mask) -> Self {
        let profiles = audit.loadouts.iter().map(|loadout| loadout.config.profile());
        let tool = |&(at, index): &(usize, usize)| ToolRow::new(&audit.loadouts[at], index, mask);
        let entry_name = |it: &EntryRef| mask.line(&audit.entry(*it).name);
        let unlisted: IndexSet<Safe> = matches.unlisted.iter().map(entry_name).collect();
        let reviews = Reviews::new(audit);
        let entry = |it: &EntryRef| EntryRow::new(audit, &reviews, *it, mask);
        let mut why = Self {
            schema_version: SCHEMA_VERSION,
            name: mask.line(name),
            headline: Safe::default(),
            harnesses: profiles.map(|profile| (profile.id.into(), profile.name.into())).collect(),
            definitions: matches.entries.iter().map(entry).collect(),
            tools: matches.tools.iter().map(tool).collect(),
            unlisted: unlisted.into_iter().collect(),
            folders: Folders::of(&audit.host, mask),
        };
        why.headline = why.headline(matches.is_tool);
        why
    }

    fn headline(&self, is_tool: bool) -> Safe {
        let [mut yes, mut fails, mut no, mut unknown] = [const { Vec::new() }; 4];
        for (id, name) in &self.harnesses {
            let entries = || self.definitions.iter().filter(|entry| entry.harness == *id);
            let mut tools = self.tools.iter().filter(|tool| tool.harness == *id).peekable();
            let (is_listed, loads) = (tools.peek().is_some(), entries().any(|entry| entry.enabled));
            let group = match is_tool {
                _ if entries().next().is_none() => continue,
                true if tools.any(|tool| tool.reason.is_none()) => &mut yes,
                true if loads && !is_listed && entries().all(|it| it.tools.is_none()) => {
                    &mut unknown
                }
                false
                    if loads && entries().all(|it| !it.enabled || it.status == Status::Failed) =>
                {
                    &mut fails
                }
                false if loads => &mut yes,
                _ if entries().any(|entry| entry.state == State::Unknown) => &mut unknown,
                _ => &mut no,
            };
            group.push(name.clone());
        }
        let (does, does_not) = if is_tool {
            ("reaches the model", "does not reach the model")
        } else {
            ("loads", "does not load")
        };
        let clauses =
            [(does, yes), ("fails", fails), (does_not, no), ("is in an unknown state", unknown)];
        let said = clauses.iter().filter(|(_, names)| !names.is_empty());
        let clauses = said.map(|(verb, names)| safe!("{} in {}", *verb, listed(names)));
        safe!("`{}` {}.", self.name, Safe::join(clauses, "; it "))
    }
}

impl ToolRow {
    fn new(loadout: &Loadout, index: usize, mask: &Mask) -> Self {
        let tool = &loadout.offer.tools[index];
        let (fate, reason) = fate(loadout, tool);
        Self {
            harness: loadout.config.profile().id.into(),
            server: mask.line(&loadout.entry_of(tool).name),
            tool: mask.line(tool_name(loadout.definition(tool))),
            exposed_as: mask.line(&tool.exposed_as),
            fate,
            reason: reason.as_ref().map(|it| mask.line(&it.text)),
            set_at: reason.as_ref().and_then(|it| it.at.as_ref()).map(|at| Place::new(at, mask)),
            remedy: reason.and_then(|it| it.remedy).map(|step| mask.line(&step)),
            tokens: loadout.tool_costs[index].up_front,
        }
    }
}

fn fate(loadout: &Loadout, tool: &Offered) -> (Fate, Option<Reason>) {
    match &tool.fate {
        offer::Fate::Sent(_) => (Fate::Sent, None),
        offer::Fate::Deferred { .. } => (Fate::Deferred, None),
        offer::Fate::Filtered(reason) => (Fate::Filtered, Some(reason.clone())),
        offer::Fate::Dropped(reason) => (Fate::Dropped, Some(reason.clone())),
        offer::Fate::Replaced(winner) => {
            let winner = &loadout.offer.tools[*winner];
            let (rival, name) = (loadout.entry_of(winner), tool_name(loadout.definition(winner)));
            let reason = Reason::new(format!("`{name}` of `{}` gets the same name", rival.name));
            let remedy = if winner.server == tool.server {
                "Hide one of the two tools"
            } else {
                "Rename one of the two servers"
            };
            (Fate::Replaced, Some(reason.at(&rival.at).remedy(remedy)))
        }
    }
}
