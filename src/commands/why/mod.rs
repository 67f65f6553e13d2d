//! Finds what a name refers to: a server or, failing that, a tool.

pub(super) mod args;
mod differences;
mod missing;
pub mod report;
mod tool_table;
mod view;

use std::cell::LazyCell;
use std::collections::HashSet;

use harnesses::Host;
use harnesses::document::Code;
use harnesses::model::entry::State;
use harnesses::model::offer::tool_name;

use crate::audit::identity::Identity;
use crate::audit::{Audit, EntryRef, Request, ServerGroup};
use crate::base::error::Result;
use crate::base::redact::{Mask, Safe};
use crate::judge::grade::Reviews;
use crate::judge::rule::Finding;
use crate::judge::rules::concerns_user;
use crate::judge::rules::config::file_unreadable;
use crate::judge::rules::policy::ServerLists;
use crate::judge::{collisions, evaluate};

#[derive(Default)]
pub struct Matches {
    pub is_tool: bool,
    pub entries: Vec<EntryRef>,
    /// The tool, or all the tools of the server.
    pub tools: Vec<ToolRef>,
    /// How the entries differ from each other and from those of the same package, as sentences.
    pub differences: Vec<Safe>,
    /// The entries that load but were not listed, any of which may have the tool.
    pub unlisted: Vec<EntryRef>,
    pub findings: Vec<Finding>,
    pub unreadable: Vec<Finding>,
    pub reviews: Reviews,
    /// Whether any finding on the machine has a mechanical fix.
    pub has_patches: bool,
}

#[derive(Clone, Copy)]
pub struct ToolRef {
    pub loadout: usize,
    /// An index into the tools of the loadout's offer.
    pub tool: usize,
}

/// Where to search for a name that matches nothing, so that the error can say where it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    ThisProject,
    KnownProjects,
}

/// With a launch, a server's name starts that server alone, and any other name starts them all.
pub fn look_up(
    name: &str,
    host: Host,
    request: Request,
    search: Search,
    mask: &mut Mask,
) -> Result<(Audit, Matches)> {
    let mut audit = Audit::run(host.clone(), Request { launch: false, ..request.clone() }, mask)?;
    let entries = server_entries(&audit, name);
    if request.launch {
        let names = entries.iter().map(|entry| audit.entry(*entry).name.clone());
        let only = if entries.is_empty() { request.only.clone() } else { names.collect() };
        audit = Audit::run(host, Request { only, ..request }, mask)?;
    }
    let reviews = Reviews::new(&audit);
    let overlaps = collisions::find(&audit.loadouts);
    let mut findings = evaluate::findings(&audit, &ServerLists::default(), &reviews, &overlaps);
    audit.recall(mask);
    let mut matches =
        if entries.is_empty() { of_tool(&audit, name) } else { of_server(&audit, entries) };
    if matches.entries.is_empty() {
        let by_short_name = entries_where(&audit, |server| has_short_name(&audit, server, name));
        matches = if by_short_name.is_empty() { matches } else { of_server(&audit, by_short_name) };
    }
    if matches.entries.is_empty() {
        return Err(missing::explain(name, &audit, &matches, search));
    }
    matches.entries.sort_by_key(|entry| (entry.loadout, !audit.entry(*entry).loads(), entry.entry));
    let has_patches = findings.iter().any(|finding| !finding.fix.patches.is_empty());
    keep_relevant(&mut findings, &audit, &matches.entries);
    let differences = differences::of(&audit, &matches.entries, mask);
    let unreadable = unreadable_files(&audit);
    Ok((audit, Matches { has_patches, differences, findings, unreadable, reviews, ..matches }))
}

/// Tells the findings on the server that `name` stands for, and those on the files that define it.
fn own_findings(name: &str, host: &Host, request: &Request) -> impl Fn(&Finding) -> bool {
    let places = LazyCell::new(move || {
        let (mut names, mut files) = (HashSet::new(), HashSet::new());
        let request = Request { launch: false, ..request.clone() };
        for audit in Audit::run(host.clone(), request, &mut Mask::default()).iter() {
            let by_name = server_entries(audit, name);
            let by_short_name = entries_where(audit, |server| {
                by_name.is_empty() && has_short_name(audit, server, name)
            });
            for entry in by_name.iter().chain(&by_short_name).map(|at| audit.entry(*at)) {
                names.insert(entry.name.clone());
                files.insert(entry.at.path.clone());
            }
        }
        (names, files)
    });
    move |finding| match (&finding.server, &*places) {
        (Some(server), (names, _)) => names.contains(server),
        (None, (_, files)) => finding.at.as_ref().is_some_and(|at| files.contains(&at.path)),
    }
}

/// Keeps the findings that matter to a user, on the entries that load or would after a prompt.
fn keep_relevant(found: &mut Vec<Finding>, audit: &Audit, entries: &[EntryRef]) {
    let mut live = HashSet::new();
    for reference in entries {
        let (entry, harness) =
            (audit.entry(*reference), audit.loadouts[reference.loadout].config.profile().id);
        if matches!(entry.state(), State::Loaded | State::Pending) {
            // A finding on the server's own list names no harness.
            for harness in [Some(harness), None] {
                live.extend(entry.sources.iter().map(|file| (harness, entry.name.as_str(), file)));
            }
        }
    }
    let is_live = |finding: &Finding| match (&finding.server, &finding.at) {
        (Some(server), Some(at)) => live.contains(&(finding.harness, server, &at.path)),
        _ => false,
    };
    found.retain(|finding| is_live(finding) && concerns_user(finding.rule.id, finding.severity));
}

/// A finding for each file that could not be read, and so may define, change or block a server.
fn unreadable_files(audit: &Audit) -> Vec<Finding> {
    let configs = audit.loadouts.iter().map(|loadout| &loadout.config);
    let findings = configs.flat_map(|config| {
        let problems =
            config.setup.problems.iter().filter(|problem| problem.code == Code::FileUnreadable);
        problems.map(|problem| file_unreadable::RULE.report(problem).harness(config.profile().id))
    });
    findings.collect()
}

/// Every entry of that name, and the same servers' entries under other names.
fn server_entries(audit: &Audit, name: &str) -> Vec<EntryRef> {
    let is_named = |reference: &EntryRef| {
        let own = &audit.entry(*reference).name;
        let in_plugin = own.rsplit(':').next().unwrap_or(own);
        own.eq_ignore_ascii_case(name) || in_plugin.eq_ignore_ascii_case(name)
    };
    let is_package = |server| {
        audit.identity(server).into_iter().flat_map(Identity::software).any(|(_, software)| {
            let unscoped = software.name.rsplit('/').next();
            software.id() == name
                || software.source.is_package() && (software.name == name || unscoped == Some(name))
        })
    };
    entries_where(audit, |server| server.entries.iter().any(is_named) || is_package(server))
}

/// Whether `name` is short for the server's package, as `github` is for `@acme/mcp-server-github`.
fn has_short_name(audit: &Audit, server: &ServerGroup, name: &str) -> bool {
    let software = audit.identity(server).map(|identity| &identity.server);
    software.filter(|software| software.source.is_package()).is_some_and(|package| {
        let words = package.name.rsplit('/').next().unwrap_or_default().split('-');
        words.filter(|word| !["mcp", "server"].contains(word)).eq(name.split('-'))
    })
}

fn entries_where<'a>(audit: &'a Audit, wanted: impl Fn(&'a ServerGroup) -> bool) -> Vec<EntryRef> {
    let servers = audit.servers.iter().filter(|server| wanted(server));
    servers.flat_map(|server| server.entries.iter().copied()).collect()
}

fn of_server(audit: &Audit, entries: Vec<EntryRef>) -> Matches {
    let mut tools = Vec::new();
    for reference in &entries {
        let loadout = &audit.loadouts[reference.loadout];
        let offered =
            loadout.member(reference.entry).into_iter().flat_map(|member| &member.offered);
        tools.extend(offered.map(|&tool| ToolRef { loadout: reference.loadout, tool }));
    }
    Matches { tools, entries, ..Matches::default() }
}

fn of_tool(audit: &Audit, name: &str) -> Matches {
    let mut matches = Matches { is_tool: true, ..Matches::default() };
    let mut owners = Vec::new();
    for (at, loadout) in audit.loadouts.iter().enumerate() {
        for (index, tool) in loadout.offer.tools.iter().enumerate() {
            if tool.exposed_as == name || tool_name(loadout.definition(tool)) == name {
                matches.tools.push(ToolRef { loadout: at, tool: index });
                owners.push(EntryRef { loadout: at, entry: loadout.members[tool.server].entry });
            }
        }
        let unlisted = loadout.audited().filter(|audited| audited.outcome.is_unlisted());
        matches
            .unlisted
            .extend(unlisted.map(|audited| EntryRef { loadout: at, entry: audited.id }));
    }
    matches.entries =
        entries_where(audit, |server| server.entries.iter().any(|entry| owners.contains(entry)));
    matches
}
