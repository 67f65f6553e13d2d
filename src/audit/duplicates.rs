//! Finds the servers that one harness loads more than once.

use harnesses::model::entry::{Entry, EntryId};
use harnesses::model::launch::Target;
use harnesses::model::offer::tool_name;
use indexmap::IndexMap;

use super::outcome::EntryOutcome;
use super::status::Status;

pub struct Duplicate {
    pub kept: EntryId,
    pub copy: EntryId,
    /// They differ in nothing but name and version, so the copy adds nothing.
    pub same_settings: bool,
}

pub fn find(entries: &[Entry], outcomes: &[EntryOutcome]) -> Vec<Duplicate> {
    let mut originals: IndexMap<(String, &[String]), Vec<EntryId>> = IndexMap::new();
    let mut duplicates = Vec::new();
    for (copy, outcome) in outcomes.iter().enumerate().filter(|(_, outcome)| outcome.is_active()) {
        let Some(identity) = &outcome.identity else { continue };
        // A package is one server whatever its arguments; a program or a host need not be.
        let instance =
            if identity.server.source.is_package() { &[][..] } else { &identity.instance };
        let earlier = originals.entry((identity.id(), instance)).or_default();
        let duplicate = earlier.iter().find_map(|&kept| {
            let same_arguments = outcomes[kept]
                .identity
                .as_ref()
                .is_some_and(|other| other.instance == identity.instance);
            let same_settings = same_arguments && same_environment(&entries[kept], &entries[copy]);
            let is_duplicate = same_settings || same_tools(&outcomes[kept].status, &outcome.status);
            is_duplicate.then_some(Duplicate { kept, copy, same_settings })
        });
        match duplicate {
            Some(duplicate) => duplicates.push(duplicate),
            None => earlier.push(copy),
        }
    }
    duplicates
}

fn same_environment(a: &Entry, b: &Entry) -> bool {
    match [a, b].map(Entry::target) {
        [Some(Target::Stdio(a)), Some(Target::Stdio(b))] => a.env == b.env && a.folder == b.folder,
        [Some(Target::Remote(a)), Some(Target::Remote(b))] => a.header_pairs().eq(b.header_pairs()),
        _ => false,
    }
}

fn same_tools(a: &Status, b: &Status) -> bool {
    let (Status::Listed(a), Status::Listed(b)) = (a, b) else { return false };
    let [a, b] = [a, b].map(|listed| listed.catalogue.tools.iter().map(tool_name));
    a.len() > 0 && a.eq(b)
}
