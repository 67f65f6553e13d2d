//! What Pi gives the model of its servers' tools.
//!
//! A tool's *exposure* says whether it is sent in full, hidden, or left to one of two *lookups*:
//! code mode and the tool search. Either lookup reaches every tool that is left to one of them.

mod exposure;
mod lookups;
mod names;
mod prompt;
mod typescript;
mod wire;

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use self::exposure::{Exposure, Exposures};
use self::lookups::Active;
pub use self::lookups::Lookups;
use self::names::Names;
pub use self::names::namespace;
use self::prompt::Listed;
use super::profile::NAME;
use super::servers::Server;
use crate::document::{Diagnostic, Node};
use crate::model::entry::EntryId;
use crate::model::offer::listing::TypeMismatch;
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_name};

/// A server that Pi starts, whether or not it has answered.
struct Started<'a> {
    name: &'a str,
    definition: Option<&'a Node>,
    exposures: Exposures<'a>,
    /// Its index among the connected servers.
    index: Option<usize>,
    /// Its tools, unless it has not answered or Pi rejects them.
    tools: &'a [Value],
    instructions: Option<&'a str>,
    offers_resources: bool,
}

pub fn offer(
    configured: &BTreeMap<EntryId, Server>,
    lookups: &Lookups,
    connected: &[Connected],
) -> Offer {
    let started = started(configured, connected);
    let wanted = |exposure| started.iter().any(|server| server.wants(exposure));
    let active = lookups.activate(wanted(Exposure::CodeMode), wanted(Exposure::Deferred));
    let (mut offer, mut names) = (Offer::default(), Names::default());
    for (index, (server, listing)) in started.iter().zip(connected).enumerate() {
        offer_server(&active, &mut names, index, server, listing, &mut offer);
    }
    offer.keep_one_per_name((0..offer.tools.len()).rev());
    let listed: Vec<Listed> = started.iter().map(|server| server.listed(&active)).collect();
    let mut with_resources = started.iter().filter(|server| server.offers_resources);
    let sends_resources =
        with_resources.any(|server| server.exposures.of_server() == Exposure::Direct);
    prompt::add(&active, &listed, sends_resources, &mut offer);
    offer
}

/// The connected servers in their order, then the others that load. Those count as failed.
fn started<'a>(
    configured: &'a BTreeMap<EntryId, Server>,
    connected: &'a [Connected],
) -> Vec<Started<'a>> {
    let answered = connected.iter().enumerate().map(|(index, server)| {
        let definition = server.entry.and_then(|id| Some(&configured.get(&id)?.definition));
        let failed = Started { index: Some(index), ..Started::failed(server.name, definition) };
        let catalogue = server.catalogue;
        if catalogue.tools.iter().any(|tool| list_fault(tool).is_some()) {
            return failed;
        }
        Started {
            tools: &catalogue.tools,
            instructions: catalogue.instructions.as_deref(),
            offers_resources: catalogue.offers_resources,
            ..failed
        }
    });
    let ids: HashSet<EntryId> = connected.iter().filter_map(|server| server.entry).collect();
    let others = configured.values().filter(|server| !ids.contains(&server.id));
    let others = others.map(|server| Started::failed(&server.name, Some(&server.definition)));
    answered.chain(others).collect()
}

fn offer_server(
    active: &Active,
    names: &mut Names,
    index: usize,
    server: &Started,
    listing: &Connected,
    offer: &mut Offer,
) {
    let tools = &listing.catalogue.tools;
    let list_lost = tools.iter().find_map(list_fault);
    let exposed_names = names.assign(server.name, tools.iter().map(tool_name));
    for (position, (tool, exposed_as)) in tools.iter().zip(exposed_names).enumerate() {
        let fate = match &list_lost {
            Some(fault) => Fate::Dropped(fault.clone()),
            None => fate(active, server, &exposed_as, tool),
        };
        let mut offered = Offered::new(index, position, exposed_as, fate);
        offered.diagnostics.extend(list_fault(tool));
        if offered.reaches_model() {
            offered.diagnostics.extend(names::fault(
                server.name,
                tool_name(tool),
                &offered.exposed_as,
            ));
        }
        offer.tools.push(offered);
    }
    offer.diagnostics.extend(server.exposures.unmatched(listing));
}

fn fate(active: &Active, server: &Started, exposed_as: &str, tool: &Value) -> Fate {
    let definition = wire::Tool { server: server.name, exposed_as, tool };
    let deferred = |definition| Fate::Deferred { announcement: Wire::default(), definition };
    let is_searchable = active.tool_search && wire::has_accepted_names(&tool["inputSchema"]);
    match server.exposures.of_tool(tool) {
        Exposure::Hidden => Fate::Filtered(server.exposures.why_hidden(tool_name(tool))),
        Exposure::Direct if active.declares_all() => Fate::Sent(definition.as_typescript()),
        Exposure::Direct => Fate::Sent(definition.as_json(active.code_mode)),
        Exposure::Deferred if is_searchable => deferred(definition.as_json(active.code_mode)),
        _ if active.code_mode => deferred(definition.as_typescript()),
        _ if is_searchable => deferred(definition.as_json(false)),
        _ if active.tool_search => {
            let cause = "providers refuse the name of one of its parameters, and code mode is off";
            let fix = "Use only letters, digits, `_`, `.` and `-` in the names of parameters";
            Fate::Dropped(Diagnostic::dropped(NAME, "/inputSchema", cause, fix))
        }
        _ => Fate::Filtered(active.why_unreachable()),
    }
}

/// What makes Pi reject the whole list that holds `tool`.
fn list_fault(tool: &Value) -> Option<Diagnostic> {
    let mismatch = if !tool["name"].is_string() {
        TypeMismatch::new("a string").under("name")
    } else if !tool["inputSchema"].is_object() {
        TypeMismatch::new("an object").under("inputSchema")
    } else {
        return None;
    };
    Some(mismatch.loses_list(NAME))
}

impl<'a> Started<'a> {
    fn failed(name: &'a str, definition: Option<&'a Node>) -> Self {
        Self {
            name,
            definition,
            exposures: Exposures::of(definition),
            index: None,
            tools: &[],
            instructions: None,
            offers_resources: false,
        }
    }

    fn has_tool(&self, exposure: Exposure) -> bool {
        self.tools.iter().any(|tool| self.exposures.of_tool(tool) == exposure)
    }

    /// Whether it makes Pi switch on the lookup for `exposure`. Its config alone can do that.
    fn wants(&self, exposure: Exposure) -> bool {
        self.exposures.mentions(exposure) || self.has_tool(exposure)
    }

    fn listed(&self, active: &Active) -> Listed {
        let indirect = [Exposure::CodeMode, Exposure::Deferred];
        let is_scripted = active.code_mode && indirect.into_iter().any(|kind| self.has_tool(kind));
        let description = self.definition.and_then(|definition| definition.text("description"));
        let lookup = indirect.into_iter().find(|kind| self.exposures.mentions(*kind));
        Listed {
            index: self.index,
            namespace: namespace(self.name),
            summary: prompt::summary(description, self.instructions),
            in_code_mode: is_scripted || active.declares_all() && self.has_tool(Exposure::Direct),
            lookup: lookup.filter(|_| !is_scripted),
        }
    }
}
