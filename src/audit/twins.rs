//! Finds the servers that one harness loads more than once.

use harnesses::model::entry::EntryId;
use harnesses::model::launch::Target;
use harnesses::model::offer::tool_name;
use indexmap::IndexMap;

use super::{Loadout, Status};

pub struct Twins {
    pub kept: EntryId,
    pub copy: EntryId,
    /// They differ in nothing but name and version, so the copy adds nothing.
    pub same_settings: bool,
}

pub fn find(loadout: &Loadout) -> Vec<Twins> {
    let mut originals: IndexMap<(String, &[String]), Vec<EntryId>> = IndexMap::new();
    let mut twins = Vec::new();
    for (copy, identity) in loadout.identities.iter().enumerate() {
        let Some(identity) = identity else { continue };
        if matches!(loadout.statuses[copy], Status::Inactive) {
            continue;
        }
        // A package is one server whatever its arguments; a program or a host need not be.
        let is_package = identity.server.source.is_package();
        let instance = if is_package { &[][..] } else { &identity.instance };
        let earlier = originals.entry((identity.id(), instance)).or_default();
        let twin = earlier.iter().find_map(|&kept| {
            let same_settings = same_settings(loadout, kept, copy);
            (same_settings || same_tools(loadout, kept, copy)).then_some(Twins {
                kept,
                copy,
                same_settings,
            })
        });
        match twin {
            Some(twin) => twins.push(twin),
            None => earlier.push(copy),
        }
    }
    twins
}

fn same_settings(loadout: &Loadout, a: EntryId, b: EntryId) -> bool {
    let instance = |entry: EntryId| loadout.identities[entry].as_ref().map(|it| &it.instance);
    let target =
        |entry: EntryId| Some(&loadout.entries()[entry].launch.as_ref()?.as_ref().ok()?.target);
    instance(a) == instance(b)
        && match (target(a), target(b)) {
            (Some(Target::Stdio(a)), Some(Target::Stdio(b))) => {
                a.env == b.env && a.folder == b.folder
            }
            (Some(Target::Remote(a)), Some(Target::Remote(b))) => {
                a.header_pairs().eq(b.header_pairs())
            }
            _ => false,
        }
}

fn same_tools(loadout: &Loadout, a: EntryId, b: EntryId) -> bool {
    let names = |entry| Some(loadout.member(entry)?.listed.catalogue.tools.iter().map(tool_name));
    names(a).zip(names(b)).is_some_and(|(a, b)| a.len() > 0 && a.eq(b))
}
