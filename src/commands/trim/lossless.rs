//! The servers that can go without any loss: those that cannot start, and exact twins.

use std::collections::HashMap;

use harnesses::Host;
use harnesses::document::Code;
use harnesses::model::entry::{Entry, EntryId, Scope};
use harnesses::model::offer::{Catalogue, Connected, Offered, tool_name};
use serde_json::json;

use super::choice::visible;
use super::{Choice, OffCause, Planner};
use crate::audit::{Audited, EntryOutcome, Member, Status, is_relative};

impl Planner<'_, '_> {
    pub(super) fn switch_off_dead(&self, choice: &mut Choice) {
        for Audited { id, entry, outcome } in self.loadout.audited() {
            if matches!(outcome.status, Status::NotLaunched(None) | Status::Failed(_)) {
                let cause = certain_failure(&self.audit.host, entry, outcome);
                choice.off.extend(cause.map(|cause| (id, cause)));
            }
        }
    }

    pub(super) fn switch_off_twins(&self, choice: &mut Choice) {
        for twins in self.loadout.duplicates.iter().filter(|twins| twins.same_settings) {
            let mut kept = twins.kept;
            while let Some(OffCause::DuplicateOf(successor)) = choice.off.get(&kept) {
                kept = *successor;
            }
            let mut orders = [(kept, twins.copy), (twins.copy, kept)].into_iter();
            if let Some((stays, goes)) = orders.find(|&(a, b)| self.replaces(choice, a, b)) {
                choice.off.insert(goes, OffCause::DuplicateOf(stays));
            }
        }
    }

    /// Whether `stays` gives all that `goes` does. Equal settings are not enough for that, since
    /// versions, filters and scopes may differ.
    fn replaces(&self, choice: &Choice, stays: EntryId, goes: EntryId) -> bool {
        let loadout = self.loadout;
        let is_off = |id| choice.off.contains_key(&id);
        let only_here = |id: EntryId| is_for_this_project(&loadout.entries()[id]);
        if is_off(stays) || is_off(goes) || only_here(stays) && !only_here(goes) {
            return false;
        }
        match (loadout.member(stays), loadout.member(goes)) {
            (Some(stays), Some(goes)) => self.gives_all_of(choice, stays, goes),
            _ => {
                let untried =
                    |id: EntryId| matches!(loadout.outcome(id).status, Status::NotLaunched(_));
                let version = |id: EntryId| {
                    loadout.outcome(id).identity.as_ref().map(|identity| &identity.server.version)
                };
                untried(stays)
                    && untried(goes)
                    && version(stays) == version(goes)
                    && !self.is_filtered(stays)
            }
        }
    }

    fn gives_all_of(&self, choice: &Choice, stays: &Member, goes: &Member) -> bool {
        let loadout = self.loadout;
        let left = |member| visible(loadout, member).filter(|tool| !choice.hides(tool));
        let name = |tool| tool_name(loadout.definition(tool));
        let given: HashMap<&str, &Offered> = left(stays).map(|tool| (name(tool), tool)).collect();
        let is_given = |tool| {
            given.get(name(tool)).is_some_and(|twin| {
                loadout.definition(twin) == loadout.definition(tool)
                    && (self.goal.keeps(loadout, twin) || !self.goal.keeps(loadout, tool))
            })
        };
        !choice.empties(loadout, stays)
            && !choice.empties(loadout, goes)
            && stays.listed.catalogue.instructions == goes.listed.catalogue.instructions
            && left(goes).all(is_given)
    }

    /// Whether a server that was not listed has a tool filter. The session is offered one made-up
    /// tool: an allow list would hide it, and a deny list would be reported as matching nothing.
    fn is_filtered(&self, entry: EntryId) -> bool {
        let tool = json!({"name": "probe", "description": "", "inputSchema": {"type": "object"}});
        let catalogue = &Catalogue { tools: vec![tool], first_page: 1, ..Catalogue::default() };
        let name = &self.loadout.entries()[entry].name;
        let offer =
            self.loadout.config.session.offer(&[Connected { entry: Some(entry), name, catalogue }]);
        !offer.tools.iter().any(Offered::reaches_model)
            || offer.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::UnmatchedFilter)
    }
}

fn is_for_this_project(entry: &Entry) -> bool {
    matches!(entry.scope, Scope::Project | Scope::Local)
}

/// Why the server can never start, if that is certain. A crash, a timeout or a missing token may be
/// temporary, and a relative path may exist in another project.
fn certain_failure(host: &Host, entry: &Entry, outcome: &EntryOutcome) -> Option<OffCause> {
    let process = entry.process()?;
    if (entry.shaped_by_project || is_relative(host, process)) && !is_for_this_project(entry) {
        return None;
    }
    // Any other cause is a mistake to correct, and no reason to switch the server off.
    match outcome.cause.as_ref()?.cause {
        "missing_folder" => Some(OffCause::MissingFolder),
        "not_installed" => Some(OffCause::MissingCommand),
        _ => None,
    }
}
