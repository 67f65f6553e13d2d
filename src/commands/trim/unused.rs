//! Gives up what the records show no call of.

use harnesses::model::entry::EntryId;
use harnesses::model::offer::Offered;

use super::choice::visible;
use super::{Choice, HideCause, OffCause, Planner};
use crate::audit::Audited;
use crate::audit::usage::Use;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::tool::Tool;

/// A tool that can go by itself.
pub struct Dispensable<'t> {
    pub tool: &'t Offered,
    /// Its calls. A read counts as called as often as its server's most called destructive tool.
    pub calls: usize,
    pub is_destructive: bool,
}

impl Planner<'_, '_> {
    pub(super) fn use_of(&self, entry: EntryId) -> Use {
        let usage = self.usage.map(|usage| usage.of_entry(&self.audit.host, self.loadout, entry));
        usage.unwrap_or(Use::Unknown("the records were not read"))
    }

    pub(super) fn give_up_unused(&self, choice: &mut Choice) {
        let loadout = self.loadout;
        for Audited { id, entry, outcome } in loadout.audited() {
            let is_open = outcome.is_active() && !choice.off.contains_key(&id);
            if !self.goal.unused
                || !is_open
                || self.goal.keeps_server(&entry.name)
                || self.replaces_a_twin(choice, id)
            {
                continue;
            }
            let tools: Vec<&Offered> = loadout
                .member(id)
                .into_iter()
                .flat_map(|member| visible(loadout, member))
                .collect();
            let has_kept_tool = tools.iter().any(|tool| self.goal.keeps(loadout, tool));
            match self.use_of(id) {
                Use::Unused if !has_kept_tool => {
                    choice.give_up(loadout, id, OffCause::Unused, HideCause::Unused)
                }
                Use::Unused | Use::Called(_) if self.goal.unused_tools => {
                    let uncalled: Vec<_> = self
                        .dispensable(&tools)
                        .into_iter()
                        .filter(|tool| tool.calls == 0)
                        .collect();
                    // If the called tools are no longer listed, the records say nothing of the present ones.
                    let is_all = uncalled.len() == tools.len();
                    uncalled
                        .iter()
                        .filter(|_| !is_all)
                        .for_each(|unused| choice.hide(unused.tool, HideCause::Unused));
                }
                _ => {}
            }
        }
    }

    /// Whether the entry stays in the place of a copy that may be the one in use.
    pub(super) fn replaces_a_twin(&self, choice: &Choice, entry: EntryId) -> bool {
        let is_used_twin = |(twin, cause): (&EntryId, &OffCause)| {
            *cause == OffCause::DuplicateOf(entry) && self.use_of(*twin) != Use::Unused
        };
        choice.off.iter().any(is_used_twin)
    }

    /// Those of one server's `tools` that may be hidden. A model that can destroy must also be able to
    /// look, so no read goes before a destructive tool does.
    pub(super) fn dispensable<'t>(&self, tools: &[&'t Offered]) -> Vec<Dispensable<'t>> {
        let loadout = self.loadout;
        let judged = tools.iter().map(|&tool| {
            let definition = Tool::read(loadout.definition(tool));
            let is_read = definition.effect == Effect::Read;
            let is_destructive = definition.effect == Effect::Destructive
                || !is_read && definition.hint("destructiveHint") == Some(true);
            let calls = match self.goal.keeps(loadout, tool) {
                true => usize::MAX,
                false => self.usage.map_or(0, |usage| usage.calls_of(loadout, tool)),
            };
            (Dispensable { tool, calls, is_destructive }, is_read)
        });
        let judged: Vec<_> = judged.collect();
        let floor =
            judged.iter().filter(|(tool, _)| tool.is_destructive).map(|(tool, _)| tool.calls).max();
        let ranked = judged.into_iter().map(|(tool, is_read)| match floor.filter(|_| is_read) {
            Some(floor) => Dispensable { calls: tool.calls.max(floor), ..tool },
            None => tool,
        });
        ranked.filter(|tool| tool.calls < usize::MAX).collect()
    }
}
