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

use globset::GlobMatcher;
use indexmap::IndexSet;

use servers::Comparison;
use snapshot::Snapshot;

use crate::base::prose::counted;
use crate::base::redact::{Mask, Safe, safe};
use crate::report::SCHEMA_VERSION;
use report::{Diff, Tokens};

fn compare(mut old: Snapshot, mut new: Snapshot, ignore: &[GlobMatcher], mask: &Mask) -> Diff {
    let ignored = ignores::apply(ignore, [&mut old, &mut new], mask);
    if old.release != new.release {
        releases::align_names(&mut old, &new);
        releases::align_names(&mut new, &old);
    }
    let comparison = servers::compare(&old, &new);
    let (finding_changes, from_upgrade) = findings::compare(&old, &new, &comparison);
    let tokens = tokens(&old, &new, &comparison);
    let mut changes = comparison.changes;
    changes.extend(finding_changes);
    changes.sort_by_key(|change| change.kind);
    let harnesses = old.harnesses.iter().chain(&new.harnesses);
    Diff {
        schema_version: SCHEMA_VERSION,
        changes,
        not_compared: comparison.not_compared,
        servers_compared: comparison.compared.len(),
        tokens,
        ignored_tools: ignored.tools,
        unmatched_ignores: ignored.unmatched,
        notes: notes(&old, &new, from_upgrade),
        harness_names: harnesses.map(|(id, row)| (id.clone(), row.name.clone())).collect(),
    }
}

fn tokens(old: &Snapshot, new: &Snapshot, comparison: &Comparison) -> Vec<Tokens> {
    let one_sided: HashSet<&Safe> =
        comparison.one_sided.iter().flat_map(|key| &key.harness).collect();
    let ids: IndexSet<&Safe> = new.harnesses.keys().chain(old.harnesses.keys()).collect();
    let row = |id: &Safe| {
        let [old_basis, new_basis] = [old, new].map(|side| Some(side.harnesses.get(id)?.basis));
        let [old, new] = [old, new].map(|side| side.harnesses.get(id)?.tokens);
        let both = old.zip(new).filter(|_| old_basis == new_basis && !one_sided.contains(id));
        let change = both.map(|(old, new)| new as i64 - old as i64);
        Tokens { harness: id.clone(), old, new, old_basis, new_basis, change }
    };
    ids.into_iter().map(row).collect()
}

fn notes(old: &Snapshot, new: &Snapshot, from_upgrade: usize) -> Vec<Safe> {
    let differing =
        old.settings.iter().zip(&new.settings).filter(|(old, new)| old.value != new.value);
    let settings = differing.map(|(old, new)| {
        let (before, after) = (old.value.cut(80), new.value.cut(80));
        safe!("The runs differ in {}: `{}`, then `{}`.", old.name, before, after)
    });
    let upgrade = (from_upgrade > 0).then(|| {
        let findings = counted(from_upgrade, "finding");
        safe!(
            "Left out: {} on unchanged servers, by rules that differ between the versions.",
            findings
        )
    });
    let bases = old.harnesses.iter().filter_map(|(id, old)| {
        let new = new.harnesses.get(id).filter(|new| new.basis != old.basis)?;
        let [before, after] = [old, new].map(|side| side.basis.label());
        (old.tokens > Some(0) && new.tokens > Some(0)).then(|| {
            safe!(
                "{}'s tokens are not compared: they were counted for {}, then for {}.",
                new.name,
                before,
                after
            )
        })
    });
    settings.chain(bases).chain(upgrade).collect()
}
