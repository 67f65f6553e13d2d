//! Explains a name that matches nothing: where else it is configured, or what may have been meant.

use harnesses::model::offer::tool_name;
use indexmap::IndexSet;

use super::{Matches, Search, server_entries, unreadable_files};
use crate::audit::{Audit, Request};
use crate::base::error::Error;
use crate::base::place::{Folders, Place};
use crate::base::prose::{listed, some_of};
use crate::base::redact::{Mask, Safe, safe};
use crate::base::suggest::did_you_mean;

pub fn explain(name: &str, audit: &Audit, matches: &Matches, search: Search) -> Error {
    let harnesses = harnesses_with(name, audit);
    if !harnesses.is_empty() {
        let places = listed(&harnesses);
        if !audit.request.only.is_empty() {
            let advice = format!("Run without that flag: it is configured in {places}");
            return Error::new(format!("--only leaves out `{name}`"), advice);
        }
        let asked = audit.request.harnesses.iter().map(|harness| harness.profile().name);
        let asked = Safe::join(asked, " or ");
        let advice = format!("Each harness has its own servers, so add it to {asked} too");
        return Error::new(
            format!("`{name}` is not set up in {asked}: it is configured in {places}"),
            advice,
        );
    }
    let projects =
        if search == Search::KnownProjects { projects_with(name, audit) } else { Vec::new() };
    if !projects.is_empty() {
        let projects = some_of(&projects, 3);
        let message = format!("`{name}` is not configured for this folder, only for {projects}");
        let advice =
            "Add it here too, or for all of your projects; --project DIR explains it there";
        return Error::new(message, advice);
    }
    if let Some(finding) = unreadable_files(audit).first() {
        let file = finding.at.as_ref().map(|at| at.path.display().to_string()).unwrap_or_default();
        let message = format!(
            "no server named `{name}` was found, but it may be in {file}: {}",
            finding.message
        );
        return Error::new(message, &finding.fix.text);
    }
    nothing_named(name, audit, matches)
}

/// The harnesses that have the server when `--harness` and `--only` are ignored. It starts nothing.
fn harnesses_with(name: &str, asked: &Audit) -> Vec<Safe> {
    let request = Request {
        harnesses: harnesses::all(),
        only: Vec::new(),
        launch: false,
        ..asked.request.clone()
    };
    let Ok(audit) = Audit::run(asked.host.clone(), request, &mut Mask::default()) else {
        return Vec::new();
    };
    let (mask, entries) = (Mask::default(), server_entries(&audit, name));
    let folders = Folders::of(&audit.host, &mask);
    let places = entries.into_iter().map(|entry| {
        let place = folders.place(&Place::new(&audit.entry(entry).at, &mask));
        safe!("{} ({})", audit.loadouts[entry.loadout].config.profile().name, place)
    });
    Vec::from_iter(places.collect::<IndexSet<Safe>>())
}

fn projects_with(name: &str, audit: &Audit) -> Vec<Safe> {
    let (host, mask) = (&audit.host, Mask::default());
    let projects =
        audit.request.harnesses.iter().flat_map(|harness| harness.projects_with(host, name));
    let folders = Folders::of(host, &mask);
    projects.map(|folder| folders.short(&mask.path(&folder))).collect()
}

fn nothing_named(name: &str, audit: &Audit, matches: &Matches) -> Error {
    let entries = audit.loadouts.iter().flat_map(|loadout| loadout.entries());
    let servers = entries.map(|entry| entry.name.as_str());
    let software = audit.servers.iter().filter_map(|server| Some(&audit.identity(server)?.server));
    let packages = software.filter(|software| software.source.is_package());
    let packages = packages.map(|package| package.name.as_str());
    let tools = audit.loadouts.iter().flat_map(|loadout| {
        let offered = loadout.offer.tools.iter();
        offered.flat_map(|tool| [tool_name(loadout.definition(tool)), &tool.exposed_as])
    });
    let (message, otherwise) = match matches.unlisted.len() {
        _ if !audit.request.launch => (
            format!("no server is named `{name}`"),
            "For a tool, add --launch. `toolscore --verbose` shows the servers and the places searched",
        ),
        0 => (
            format!("no server or tool is named `{name}`"),
            "`toolscore --launch --json` lists them all",
        ),
        _ => (
            format!("no server or listed tool is named `{name}`, but not every server was listed"),
            "`toolscore --launch --remote` says which, and why",
        ),
    };
    let suggestion = did_you_mean(name, servers.chain(packages).chain(tools));
    Error::new(message, suggestion.as_deref().unwrap_or(otherwise))
}
