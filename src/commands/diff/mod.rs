//! Compares two stored reports. Both kinds are first read into the same [`Snapshot`].

pub(super) mod args;
mod edits;
mod findings;
mod ignores;
mod read;
mod releases;
pub mod report;
mod servers;
mod snapshot;
mod tools;
mod unmatched;
mod view;
mod words;

use std::collections::HashSet;

use indexmap::IndexSet;

pub use ignores::Ignores;
pub use read::read_pair;
use servers::Outcome;
use snapshot::Snapshot;

use crate::base::prose::counted;
use crate::base::redact::{Safe, safe};
use crate::report::SCHEMA_VERSION;
use report::{Diff, Tokens};

pub fn compare(mut old: Snapshot, mut new: Snapshot, ignores: &Ignores) -> Diff {
    let ignored = ignores.remove_from([&mut old, &mut new]);
    if old.release != new.release {
        releases::align_names(&mut old, &new);
        releases::align_names(&mut new, &old);
    }
    let outcome = servers::compare(&old, &new);
    let (of_findings, from_upgrade) = findings::compare(&old, &new, &outcome);
    let tokens = tokens(&old, &new, &outcome);
    let mut changes = outcome.changes;
    changes.extend(of_findings);
    changes.sort_by_key(|change| change.kind);
    let harnesses = old.harnesses.iter().chain(&new.harnesses);
    Diff {
        schema_version: SCHEMA_VERSION,
        changes,
        not_compared: outcome.gaps,
        servers_compared: outcome.compared.len(),
        tokens,
        ignored_tools: ignored.tools,
        unmatched_ignores: ignored.unmatched,
        notes: notes(&old, &new, from_upgrade),
        harness_names: harnesses.map(|(id, row)| (id.clone(), row.name.clone())).collect(),
    }
}

fn tokens(old: &Snapshot, new: &Snapshot, outcome: &Outcome) -> Vec<Tokens> {
    let uneven: HashSet<&Safe> = outcome.uneven.iter().flat_map(|key| &key.harness).collect();
    let ids: IndexSet<&Safe> = new.harnesses.keys().chain(old.harnesses.keys()).collect();
    let row = |id: &Safe| {
        let [old, new] = [old, new].map(|side| side.harnesses.get(id)?.tokens);
        let both = old.zip(new).filter(|_| !uneven.contains(id));
        let change = both.map(|(old, new)| new as i64 - old as i64);
        Tokens { harness: id.clone(), old, new, change }
    };
    ids.into_iter().map(row).collect()
}

fn notes(old: &Snapshot, new: &Snapshot, from_upgrade: usize) -> Vec<Safe> {
    let pairs = old.circumstances.iter().zip(&new.circumstances);
    let note = |((what, old), (_, new)): (&(&'static str, Safe), &(&'static str, Safe))| {
        (old != new).then(|| {
            safe!("The runs differ in {}: `{}`, then `{}`.", what, old.cut(80), new.cut(80))
        })
    };
    let upgrade = (from_upgrade > 0).then(|| {
        let findings = counted(from_upgrade, "finding");
        safe!(
            "Left out: {} on unchanged servers, by rules that differ between the versions.",
            findings
        )
    });
    pairs.filter_map(note).chain(upgrade).collect()
}
