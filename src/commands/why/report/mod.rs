//! The report of `why`.

mod headline;

use harnesses::document::Diagnostic;
use harnesses::model::offer::{self, Offered, tool_name};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Matches, ToolRef};
use crate::audit::{Audit, EntryRef, Loadout};
use crate::base::place::{Folders, Place};
use crate::base::redact::{Mask, Safe};
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;
use crate::judge::policy::Finding;
use crate::report::SCHEMA_VERSION;
use crate::report::fixes::Fixes;
use crate::report::installed::EntryRow;

/// Every entry of a server or tool, and why it does or does not load in each harness.
#[derive(Serialize, JsonSchema)]
pub struct Why {
    pub schema_version: u32,
    pub name: Safe,
    pub headline: Safe,
    /// The name of each harness that was asked, by id.
    pub harness_names: IndexMap<Safe, Safe>,
    /// Of the server, or of the servers that have the tool. In each harness the winner is first.
    pub configured_in: Vec<EntryRow>,
    /// The findings on those that load, or would after a prompt, but for those that concern only
    /// the server's author. No policy applies.
    pub findings: Vec<Finding>,
    /// The tool; or, for a server that was launched, those of its tools that the model does not get.
    pub tools: Vec<ToolRow>,
    /// Every tool of the server, from this launch or from the one that its entry has as `remembered`.
    pub server_tools: Vec<ToolRow>,
    /// How the entries differ, as sentences.
    pub differences: Vec<Safe>,
    /// Servers that load but were not listed, any of which may have the tool.
    pub unlisted: Vec<Safe>,
    /// The `file-unreadable` findings of the harnesses asked. Each file may change the answer.
    pub unreadable: Vec<Finding>,
    /// Absent unless a finding has a fix with one right answer, or a flag asks for those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    #[serde(flatten)]
    pub folders: Folders,
    #[serde(skip)]
    pub generated_at: jiff::Timestamp,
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
    pub fix: Option<Safe>,
    /// In every request.
    pub tokens: usize,
    pub tokens_if_loaded: usize,
    pub effect: Effect,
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
        let harness_names = profiles.map(|profile| (profile.id.into(), profile.name.into()));
        let entry_name = |entry: &EntryRef| mask.line(&audit.entry(*entry).name);
        let unlisted: IndexSet<Safe> = matches.unlisted.iter().map(entry_name).collect();
        let entry = |entry: &EntryRef| EntryRow::new(audit, &matches.reviews, *entry, mask);
        let rows = || matches.tools.iter().map(|tool| ToolRow::new(audit, *tool, mask));
        Self {
            schema_version: SCHEMA_VERSION,
            name: mask.line(name),
            headline: headline::of(audit, name, matches, mask),
            harness_names: harness_names.collect(),
            configured_in: matches.entries.iter().map(entry).collect(),
            findings: Finding::all(&matches.findings, mask),
            tools: rows()
                .filter(|row| matches.is_tool || audit.request.launch && row.reason.is_some())
                .collect(),
            server_tools: rows().filter(|_| !matches.is_tool).collect(),
            differences: matches.differences.clone(),
            generated_at: audit.finished_at,
            fixes: None,
            unlisted: unlisted.into_iter().collect(),
            unreadable: Finding::all(&matches.unreadable, mask),
            folders: Folders::of(&audit.host, mask),
        }
    }
}

impl ToolRow {
    fn new(audit: &Audit, reference: ToolRef, mask: &Mask) -> Self {
        let loadout = &audit.loadouts[reference.loadout];
        let tool = &loadout.offer.tools[reference.tool];
        let (fate, reason) = fate(loadout, tool);
        let reason = reason.as_ref();
        Self {
            harness: loadout.config.profile().id.into(),
            server: mask.line(&loadout.entry_of(tool).name),
            tool: mask.line(tool_name(loadout.definition(tool))),
            exposed_as: mask.line(&tool.exposed_as),
            fate,
            reason: reason.map(|reason| mask.line(&reason.message)),
            set_at: reason.and_then(|reason| reason.at.known()).map(|at| Place::new(at, mask)),
            fix: reason.and_then(|reason| reason.fix.text()).map(|step| mask.line(step)),
            tokens: loadout.cost_of(reference.tool).up_front,
            tokens_if_loaded: loadout.cost_of(reference.tool).if_all_loaded,
            effect: Tool::read(loadout.definition(tool)).effect,
        }
    }
}

fn fate(loadout: &Loadout, tool: &Offered) -> (Fate, Option<Diagnostic>) {
    match &tool.fate {
        offer::Fate::Sent(_) => (Fate::Sent, None),
        offer::Fate::Deferred { .. } => (Fate::Deferred, None),
        offer::Fate::Filtered(reason) => (Fate::Filtered, Some(reason.clone())),
        offer::Fate::Dropped(reason) => (Fate::Dropped, Some(reason.clone())),
        offer::Fate::Replaced(winner) => {
            let winner = &loadout.offer.tools[*winner];
            let (rival, name) = (loadout.entry_of(winner), tool_name(loadout.definition(winner)));
            let reason =
                Diagnostic::explanation(format!("`{name}` of `{}` gets the same name", rival.name));
            let fix = match winner.server == tool.server {
                false => "Rename one of the two servers",
                true if name == tool_name(loadout.definition(tool)) => {
                    "The server lists this name twice, so update it, or ask its author to rename one"
                }
                true => "Hide one of the two tools",
            };
            (Fate::Replaced, Some(reason.at(&rival.at).fix(fix)))
        }
    }
}
