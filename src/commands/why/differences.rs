//! How the entries differ that share a row of the `installed` report.

use std::collections::BTreeSet;

use harnesses::model::entry::Entry;
use harnesses::model::written::Field;
use indexmap::IndexSet;

use crate::audit::identity::Identity;
use crate::audit::{Audit, EntryRef};
use crate::base::prose::{listed, some_of};
use crate::base::redact::{Mask, Safe, safe};

/// Sentences on `entries`, and on the other entries that run one of their packages.
pub fn of(audit: &Audit, entries: &[EntryRef], mask: &Mask) -> Vec<Safe> {
    among(audit, entries, mask).into_iter().chain(same_package(audit, entries, mask)).collect()
}

fn among(audit: &Audit, entries: &[EntryRef], mask: &Mask) -> Option<Safe> {
    let distinct = |part: &dyn Fn(&Entry, &Identity) -> Safe| {
        let of_entry =
            |at: &EntryRef| Some(part(audit.entry(*at), audit.outcome(*at).identity.as_ref()?));
        let values = Vec::from_iter(entries.iter().filter_map(of_entry).collect::<IndexSet<_>>());
        (values.len() > 1)
            .then(|| Safe::join(values.iter().take(4).map(|value| value.cut(60)), " / "))
    };
    let or_none = |text: Safe| if text.is_empty() { "none".into() } else { text };
    let aspect = |label: &'static str, values: Option<Safe>| Some(safe!("{} ({})", label, values?));
    let programs = distinct(&|_, identity| mask.line(&identity.id()));
    let versions = distinct(&|_, identity| {
        or_none(mask.line(identity.server.version.as_deref().unwrap_or_default()))
    });
    // The command lines are shown with each entry, where the mask knows every word's place.
    let arguments = distinct(&|_, identity| {
        mask.command_line(&identity.instance.iter().map(String::as_str).collect::<Vec<_>>())
    });
    let variables = distinct(&|entry, _| {
        let settings = entry.written.all(Field::Env).chain(entry.written.all(Field::Header));
        or_none(Safe::join(
            settings.map(|setting| mask.line(&setting.name)).collect::<BTreeSet<_>>(),
            ", ",
        ))
    });
    let aspects = [
        aspect("name", distinct(&|entry, _| mask.line(&entry.name))),
        aspect("version", versions.filter(|_| programs.is_none())),
        arguments.filter(|_| programs.is_none()).map(|_| "arguments".into()),
        aspect("what they run", programs),
        aspect("variables or headers", variables),
    ];
    let aspects: Vec<Safe> = aspects.into_iter().flatten().collect();
    (!aspects.is_empty()).then(|| safe!("The entries differ in {}.", listed(&aspects)))
}

fn same_package(audit: &Audit, entries: &[EntryRef], mask: &Mask) -> Option<Safe> {
    let package = |at: &EntryRef| {
        let identity = audit.outcome(*at).identity.as_ref()?;
        identity.server.source.is_package().then(|| identity.id())
    };
    let own: BTreeSet<String> = entries.iter().filter_map(package).collect();
    let all = audit.servers.iter().flat_map(|server| &server.entries);
    let others =
        all.filter(|at| !entries.contains(at) && package(at).is_some_and(|id| own.contains(&id)));
    let names: IndexSet<Safe> = others
        .map(|at| {
            safe!(
                "`{}` in {}",
                mask.line(&audit.entry(*at).name),
                audit.loadouts[at.loadout].config.profile().name
            )
        })
        .collect();
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| {
        safe!("The same package also runs, with other arguments, as {}.", some_of(&names, 5))
    })
}
