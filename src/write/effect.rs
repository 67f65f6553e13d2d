//! Compares what a harness makes of its files before a change and after it.

use std::collections::HashMap;

use harnesses::document::{Code, Diagnostic};
use harnesses::model::entry::{Entry, State};
use harnesses::reading::Setup;

/// Something that the change does and was not meant to, as a clause. `is_meant` tells the entries
/// that it is about.
pub fn unintended(
    harness: &str,
    before: &Setup,
    after: &Setup,
    is_meant: impl Fn(&Entry) -> bool,
) -> Option<String> {
    use State::{Blocked, Disabled, Invalid, Loaded, Pending, Unread};
    let count = |setup: &Setup, is_fault: fn(&Diagnostic) -> bool| {
        setup.problems.iter().filter(|problem| is_fault(problem)).count()
    };
    let is_fatal: fn(&Diagnostic) -> bool = |problem| {
        matches!(problem.code, Code::RefusesToStart | Code::FileRejected | Code::FileUnreadable)
    };
    if count(before, is_fatal) == 0 && count(after, is_fatal) > 0 {
        return Some(format!("{harness} would no longer read the file"));
    }
    let [earlier, later] = [before, after].map(by_name);
    let loads = |entries: &HashMap<&str, &Entry>, name: &str| {
        entries.get(name).is_some_and(|entry| entry.loads())
    };
    let would_start = |name: &str| loads(&later, name) && !loads(&earlier, name);
    let mut ignored_switches = after.problems.iter().filter(|problem| is_ignored_switch(problem));
    if let Some(name) = ignored_switches
        .find_map(|problem| problem.server.as_deref().filter(|name| would_start(name)))
    {
        return Some(format!("{harness} would start `{name}`, which is meant to be off"));
    }
    before.entries.iter().chain(&after.entries).find_map(|entry| {
        let name = entry.name.as_str();
        let (old, new) = (earlier.get(name), later.get(name));
        let effect = match (old.map(|old| old.state()), new.map(|new| new.state())) {
            (Some(Pending | Disabled | Blocked), Some(Loaded)) => "switch on or approve",
            (Some(Loaded), Some(Invalid | Unread) | None) => "break",
            _ if is_meant(entry) || before.refusal.is_some() => return None,
            _ if old.and_then(|old| old.target()) != new.and_then(|new| new.target())
                || loads(&earlier, name) != loads(&later, name) =>
            {
                "change"
            }
            _ => return None,
        };
        Some(format!("it would also {effect} `{name}` in {harness}"))
    })
}

/// For each name, the entry that loads, or else the first that is not replaced by another.
fn by_name(setup: &Setup) -> HashMap<&str, &Entry> {
    let mut entries: Vec<&Entry> = setup.entries.iter().collect();
    entries.sort_by_key(|entry| {
        (!entry.loads(), matches!(entry.state(), State::Shadowed | State::Merged | State::Unread))
    });
    entries.into_iter().rev().map(|entry| (entry.name.as_str(), entry)).collect()
}

fn is_ignored_switch(problem: &Diagnostic) -> bool {
    let keys = problem.at.keys.to_vec();
    problem.code == Code::IgnoredLaunchKey
        && matches!(keys.last().and_then(|key| key.name()), Some("disabled" | "enabled"))
}
