//! The sentence that opens a `why` report.

use std::collections::BTreeMap;

use harnesses::model::entry::State;

use crate::audit::{Audit, EntryRef};
use crate::base::prose::listed;
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::why::{Matches, ToolRef};

/// Whether a harness loads the server or tool, from best to worst. A harness with several entries
/// gets the best answer among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Yes,
    Fails,
    FailedBefore,
    Unknown,
    No,
}

pub fn of(audit: &Audit, name: &str, matches: &Matches, mask: &Mask) -> Safe {
    let mut by_answer: BTreeMap<Answer, Vec<Safe>> = BTreeMap::new();
    for entries in matches.entries.chunk_by(|a, b| a.loadout == b.loadout) {
        let own_name = |entry: &EntryRef| &audit.entry(*entry).name;
        let rank = |entry: &EntryRef| (answer(audit, matches, *entry), own_name(entry) != name);
        let Some(best) = entries.iter().min_by_key(|entry| rank(entry)) else { continue };
        let (answer, is_renamed) = rank(best);
        let harness = audit.loadouts[best.loadout].config.profile().name;
        // The same server does better under another name than under the one asked about.
        let is_alias = is_renamed && entries.iter().any(|entry| own_name(entry) == name);
        by_answer.entry(answer).or_default().push(match is_alias && !matches.is_tool {
            true => safe!("{} (as `{}`)", harness, mask.line(own_name(best))),
            false => harness.into(),
        });
    }
    let clauses =
        by_answer.into_iter().map(|(answer, harnesses)| match (answer, matches.is_tool) {
            (Answer::Yes, true) => safe!("reaches the model in {}", listed(&harnesses)),
            (Answer::Yes, false) => safe!("loads in {}", listed(&harnesses)),
            (Answer::Fails, _) => safe!("fails in {}", listed(&harnesses)),
            (Answer::FailedBefore, _) => {
                safe!("failed at its last launch in {}", listed(&harnesses))
            }
            (Answer::Unknown, _) => safe!("is in an unknown state in {}", listed(&harnesses)),
            (Answer::No, true) => {
                safe!("does not reach the model in {}", Safe::join(harnesses, " or "))
            }
            (Answer::No, false) => safe!("does not load in {}", Safe::join(harnesses, " or ")),
        });
    let is_unsure =
        audit.loadouts.iter().any(|loadout| loadout.config.setup.unreadable_files() > 0);
    let doubt =
        if is_unsure { ", unless a file that could not be read says otherwise" } else { "" };
    safe!("`{}` {}{}.", mask.line(name), Safe::join(clauses, "; it "), doubt)
}

fn answer(audit: &Audit, matches: &Matches, reference: EntryRef) -> Answer {
    let (loadout, entry) = (&audit.loadouts[reference.loadout], audit.entry(reference));
    let reaches_model = |tool: &ToolRef| {
        tool.loadout == reference.loadout && loadout.offer.tools[tool.tool].reaches_model()
    };
    let outcome = audit.outcome(reference);
    let failed_before = outcome
        .remembered
        .iter()
        .any(|launch| launch.result.as_ref().is_err_and(|failure| !failure.needs_auth));
    match (outcome.listed(), matches.is_tool) {
        _ if entry.state() == State::Unknown => Answer::Unknown,
        _ if !outcome.is_active() => Answer::No,
        (Some(_), true) if !matches.tools.iter().any(reaches_model) => Answer::No,
        (Some(_), _) => Answer::Yes,
        (None, true) => Answer::Unknown,
        _ if outcome.fails() => Answer::Fails,
        _ if failed_before => Answer::FailedBefore,
        _ if outcome.cause.is_some() => Answer::Unknown,
        _ => Answer::Yes,
    }
}
