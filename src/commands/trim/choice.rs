//! What is to go from one loadout, and why.

use std::collections::BTreeMap;

use harnesses::model::edit::{HiddenTool, Trim};
use harnesses::model::entry::EntryId;
use harnesses::model::offer::{Offered, tool_name};
use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::{Loadout, Member};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ToolId {
    /// An index into the loadout's members.
    member: usize,
    /// An index into that member's catalogue.
    tool: usize,
}

#[derive(Clone, Default)]
pub struct Choice {
    /// Without the servers that go because no tool of theirs is left.
    pub off: BTreeMap<EntryId, OffCause>,
    pub hidden: BTreeMap<ToolId, Hiding>,
}

#[derive(Clone)]
pub struct Hiding {
    pub cause: HideCause,
    exposed_as: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OffCause {
    DuplicateOf(EntryId),
    MissingCommand,
    MissingFolder,
    NoToolLeft,
    Dropped,
    Unused,
    Budget,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HideCause {
    /// `--keep` stood alone, and does not match it.
    NotKept,
    /// `--drop` matches it.
    Dropped,
    /// `--read-only`: it is not known to be a read.
    NotARead,
    /// It is given up for `--max-tokens`.
    Budget,
    /// The records show no call of it.
    Unused,
    /// Nothing asked for it to go, but the harness cannot tell it from one that does.
    SideEffect,
}

impl ToolId {
    pub fn of(tool: &Offered) -> Self {
        Self { member: tool.server, tool: tool.tool }
    }
}

impl Choice {
    /// The first cause is the one reported.
    pub fn hide(&mut self, tool: &Offered, cause: HideCause) {
        let hiding = || Hiding { cause, exposed_as: tool.exposed_as.clone() };
        self.hidden.entry(ToolId::of(tool)).or_insert_with(hiding);
    }

    /// Switches a server off, with all its tools.
    pub fn give_up(&mut self, loadout: &Loadout, entry: EntryId, off: OffCause, hide: HideCause) {
        self.off.entry(entry).or_insert(off);
        let tools = loadout.member(entry).into_iter().flat_map(|member| visible(loadout, member));
        tools.for_each(|tool| self.hide(tool, hide));
    }

    pub fn hides(&self, tool: &Offered) -> bool {
        self.hidden.contains_key(&ToolId::of(tool))
    }

    /// Whether the server gives the model tools now, and would give it none.
    pub fn empties(&self, loadout: &Loadout, member: &Member) -> bool {
        member.cost.tools > 0 && visible(loadout, member).all(|tool| self.hides(tool))
    }

    /// The servers to switch off. Those with no tool left are among them, since they would still
    /// start and send their instructions.
    pub fn switched_off(&self, loadout: &Loadout) -> BTreeMap<EntryId, OffCause> {
        let emptied = loadout.members.iter().filter(|member| self.empties(loadout, member));
        emptied.map(|member| (member.entry, OffCause::NoToolLeft)).chain(self.off.clone()).collect()
    }

    pub fn trim(&self, loadout: &Loadout, defer: bool) -> Trim {
        let off = self.switched_off(loadout);
        let hide = self.hidden.iter().filter_map(|(&ToolId { member, tool }, hiding)| {
            let Member { entry, listed, .. } = &loadout.members[member];
            (!off.contains_key(entry)).then(|| HiddenTool {
                entry: *entry,
                name: tool_name(&listed.catalogue.tools[tool]).to_owned(),
                exposed_as: hiding.exposed_as.clone(),
            })
        });
        Trim { hide: hide.collect(), switch_off: off.into_keys().collect(), defer }
    }
}

/// The tools of a server that reach the model before any edit.
pub fn visible<'l>(loadout: &'l Loadout, member: &'l Member) -> impl Iterator<Item = &'l Offered> {
    let tools = member.offered.iter().map(|index| &loadout.offer.tools[*index]);
    tools.filter(|tool| tool.reaches_model())
}
