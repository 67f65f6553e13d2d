//! Compares the tools of one server. Their order does not matter.

use indexmap::{IndexMap, IndexSet};

use super::edits::Differ;
use super::releases;
use super::report::{Change, Edit, Kind};
use super::snapshot::Server;
use super::unmatched::unmatched;
use crate::base::redact::{Safe, SafeJson};

pub fn compare(differ: &Differ, old: &Server, new: &Server) -> Vec<Change> {
    let (mut before, after) = (by_name(old), by_name(new));
    let mut deferred_before = old.deferred_by_tool.clone();
    // Another release may have masked a part of a tool's name.
    for masked in before.keys().filter(|_| differ.across_releases).cloned().collect::<Vec<_>>() {
        let unpaired = after.keys().filter(|name| !before.contains_key(*name));
        if let Some(name) = releases::find_unmasked(&masked, unpaired) {
            if let Some(deferred) = old.deferred_by_tool.get(&masked) {
                deferred_before.insert(name.clone(), *deferred);
            }
            let tools = before.shift_remove(&masked).unwrap_or_default();
            before.insert(name, tools);
        }
    }
    let names: IndexSet<&Safe> = after.keys().chain(before.keys()).collect();
    let mut changes = Vec::new();
    let mut deferral = None;
    for name in names {
        let [was, is] = [&before, &after].map(|side| side.get(name).cloned().unwrap_or_default());
        let mut of_tool = Vec::new();
        match (deferred_before.get(name), new.deferred_by_tool.get(name)) {
            _ if was.is_empty() || is.is_empty() => {}
            (None, Some(_)) => of_tool.push(Change::new(Kind::ToolEnabled, [])),
            (Some(_), None) => of_tool.push(Change::new(Kind::ToolDisabled, [])),
            (Some(was), Some(is)) if was != is => deferral = Some([*was, *is]),
            _ => {}
        }
        of_tool.extend(compare_definitions(differ, was, is));
        changes.extend(
            of_tool.into_iter().map(|change| Change { tool: Some(name.clone()), ..change }),
        );
    }
    if let Some(deferral) = deferral {
        let [old, new] = deferral
            .map(|deferred| Some(if deferred { "deferred" } else { "sent in full" }.into()));
        changes.push(Change::new(Kind::DeferralChanged, differ.field("tools", &old, &new)));
    }
    changes
}

fn by_name(server: &Server) -> IndexMap<Safe, Vec<&SafeJson>> {
    let all = server.tools_by_name().into_iter();
    all.filter(|(name, _)| !server.ignored.contains(name)).collect()
}

/// Compares all the definitions of one tool name. A server can list several, and a change to the
/// second must not go unnoticed.
fn compare_definitions(differ: &Differ, old: Vec<&SafeJson>, new: Vec<&SafeJson>) -> Vec<Change> {
    let (old, new) = unmatched(old, new, |tool| tool.value());
    let mut changes = Vec::new();
    for index in 0..old.len().max(new.len()) {
        match (old.get(index), new.get(index)) {
            (Some(old), Some(new)) => changes.extend(by_kind(differ.json(old, new))),
            (None, Some(new)) => {
                let description = differ.field("/description", &None, &new.text_at("/description"));
                changes.push(Change::new(Kind::ToolAdded, description));
            }
            (_, None) => changes.push(Change::new(Kind::ToolRemoved, [])),
        }
    }
    changes
}

fn by_kind(edits: Vec<Edit>) -> impl Iterator<Item = Change> {
    let mut kinds: IndexMap<Kind, Vec<Edit>> = IndexMap::new();
    for edit in edits {
        let kind = match edit.at.as_str().split('/').nth(1) {
            Some("description") => Kind::DescriptionChanged,
            Some("inputSchema" | "outputSchema") => Kind::SchemaChanged,
            Some("annotations") => Kind::AnnotationsChanged,
            _ => Kind::DefinitionChanged,
        };
        kinds.entry(kind).or_default().push(edit);
    }
    kinds.into_iter().map(|(kind, edits)| Change::new(kind, edits))
}
