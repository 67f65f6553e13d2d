//! Compares the tools of one server. Their order is no change.

use indexmap::{IndexMap, IndexSet};

use super::edits::Editor;
use super::releases;
use super::report::{Edit, Kind};
use super::snapshot::Server;
use super::unmatched::unmatched;
use crate::base::redact::{Safe, SafeJson};

/// A change's kind, its tool if it has one, and its edits.
type Found = (Kind, Option<Safe>, Vec<Edit>);

pub fn compare(editor: &Editor, old: &Server, new: &Server) -> Vec<Found> {
    let (mut before, after) = (by_name(old), by_name(new));
    let mut exposed_before = old.exposed.clone();
    for masked in before.keys().filter(|_| editor.across_releases).cloned().collect::<Vec<_>>() {
        let unpaired = after.keys().filter(|name| !before.contains_key(*name));
        if let Some(name) = releases::unmasked(&masked, unpaired).cloned() {
            exposed_before.extend(old.exposed.get(&masked).map(|it| (name.clone(), *it)));
            let tools = before.shift_remove(&masked).unwrap_or_default();
            before.insert(name, tools);
        }
    }
    let names: IndexSet<&Safe> = after.keys().chain(before.keys()).collect();
    let mut found = Vec::new();
    let mut deferral = None;
    for name in names {
        let [was, is] = [&before, &after].map(|side| side.get(name).cloned().unwrap_or_default());
        let mut changes = Vec::new();
        match (exposed_before.get(name), new.exposed.get(name)) {
            _ if was.is_empty() || is.is_empty() => {}
            (None, Some(_)) => changes.push((Kind::ToolEnabled, Vec::new())),
            (Some(_), None) => changes.push((Kind::ToolDisabled, Vec::new())),
            (Some(was), Some(is)) if was != is => deferral = Some([*was, *is]),
            _ => {}
        }
        changes.extend(namesakes(editor, was, is));
        found.extend(changes.into_iter().map(|(kind, edits)| (kind, Some(name.clone()), edits)));
    }
    if let Some(deferred) = deferral {
        let [old, new] =
            deferred.map(|it| Some(if it { "deferred" } else { "sent in full" }.into()));
        found.push((
            Kind::DeferralChanged,
            None,
            Vec::from_iter(editor.field("tools", &old, &new)),
        ));
    }
    found
}

fn by_name(server: &Server) -> IndexMap<Safe, Vec<&SafeJson>> {
    let all = server.tools_by_name().into_iter();
    all.filter(|(name, _)| !server.ignored.contains(name)).collect()
}

/// The definitions of one name. A server can list several, and a second must not hide behind the
/// first.
fn namesakes(editor: &Editor, old: Vec<&SafeJson>, new: Vec<&SafeJson>) -> Vec<(Kind, Vec<Edit>)> {
    let (old, new) = unmatched(old, new, |tool| tool.value());
    let description = |tool: &SafeJson| tool.text_at("/description");
    let mut changes = Vec::new();
    for index in 0..old.len().max(new.len()) {
        match (old.get(index), new.get(index)) {
            (Some(old), Some(new)) => changes.extend(by_kind(editor.json(old, new))),
            (None, Some(new)) => {
                let told = editor.field("/description", &None, &description(new));
                changes.push((Kind::ToolAdded, Vec::from_iter(told)));
            }
            (_, None) => changes.push((Kind::ToolRemoved, Vec::new())),
        }
    }
    changes
}

fn by_kind(edits: Vec<Edit>) -> IndexMap<Kind, Vec<Edit>> {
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
    kinds
}
