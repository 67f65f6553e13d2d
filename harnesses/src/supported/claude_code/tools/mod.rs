//! From the tools that servers list to what the model gets.
//!
//! [`text`] cleans what a server sends. [`wire`] builds one tool's definition, with [`flatten`] and
//! [`metaschema`]. [`permissions`] hides or approves tools, [`deferral`] decides on tool search,
//! and [`extras`] adds what belongs to no tool. This file puts the offer together.

pub mod deferral;
mod extras;
mod flatten;
mod permissions;
pub mod text;
mod wire;

use std::collections::HashMap;

use serde_json::Value;

use super::config::StartupConfig;
use super::sources::ServerOptions;
use crate::document::Diagnostic;
use crate::host::Host;
use crate::model::entry::EntryId;
use crate::model::offer::{Connected, Fate, Offer, Offered, listing, tool_name};
use deferral::Deferral;
use permissions::Permissions;
use wire::FeatureFlags;

/// All that the model gets from a server named `ide`.
const IDE_TOOLS: [&str; 2] = ["getDiagnostics", "executeCode"];

/// The settings of a session that act on tools.
#[derive(Default)]
pub struct ToolSettings {
    pub servers: HashMap<EntryId, ServerOptions>,
    pub deferral: Deferral,
    /// `None` for a session that read no files.
    pub model: Option<String>,
    permissions: Permissions,
    flags: FeatureFlags,
}

impl ToolSettings {
    pub fn new(host: &Host, config: &StartupConfig) -> Self {
        let permissions = Permissions::new(config);
        let model = super::model::chosen(host, config);
        let deferral = Deferral::new(host, config, &model, &permissions);
        let flags = FeatureFlags::cached_in(&config.state);
        Self { servers: HashMap::new(), deferral, model: Some(model), permissions, flags }
    }
}

pub fn offer(settings: &ToolSettings, servers: &[Connected]) -> Offer {
    let mut offer = Offer::default();
    for (server, connected) in servers.iter().enumerate() {
        let prefix = text::tool_prefix(connected.name);
        for (tool, listed) in connected.catalogue.tools.iter().enumerate() {
            let exposed_as = text::exposed_name(&prefix, tool_name(listed));
            let mut diagnostics = Vec::new();
            let denial = settings.permissions.denial(&prefix, &exposed_as);
            let fate = match denial.or_else(|| kept_from_model(&prefix, listed)) {
                Some(reason) => Fate::Filtered(reason),
                None => wire::check_headers(connected.catalogue, listed)
                    .and_then(|()| {
                        wire::definition(&exposed_as, listed, settings.flags, &mut diagnostics)
                    })
                    .inspect_err(|fault| diagnostics.push(fault.clone()))
                    .map_or_else(Fate::Dropped, Fate::Sent),
            };
            let mut offered =
                Offered { diagnostics, ..Offered::new(server, tool, exposed_as, fate) };
            if offered.reaches_model() {
                offered.pre_approved = settings.permissions.approval(&prefix, &offered.exposed_as);
            }
            offer.tools.push(offered);
        }
    }
    resolve_clashes(&mut offer, servers);
    let searching = defer(settings, &mut offer, servers);
    extras::add_instructions(&mut offer, servers);
    extras::add_resource_tools(&mut offer, servers, &settings.permissions, searching);
    offer.diagnostics.extend(settings.permissions.unmatched(servers, &offer.tools));
    offer
}

fn kept_from_model(prefix: &str, tool: &Value) -> Option<Diagnostic> {
    if prefix == "mcp__ide__" && !IDE_TOOLS.contains(&tool_name(tool)) {
        let text = "a server named `ide` offers only `getDiagnostics` and `executeCode`";
        return Some(Diagnostic::explanation(text).fix("Rename the server"));
    }
    listing::kept_from_model(tool)
}

/// Of two tools with one name, the first stays. Of two servers with one prefix, the one that
/// connects later replaces the other. That is a race, so the later in the list is taken to win.
fn resolve_clashes(offer: &mut Offer, servers: &[Connected]) {
    let prefixes: Vec<String> =
        servers.iter().map(|server| text::tool_prefix(server.name)).collect();
    let last: HashMap<&String, usize> = prefixes.iter().zip(0..).collect();
    let taken_over = |server: usize| last[&prefixes[server]] != server;
    let (losers, others): (Vec<usize>, Vec<usize>) =
        (0..offer.tools.len()).partition(|&index| taken_over(offer.tools[index].server));
    offer.keep_one_per_name(others.into_iter().chain(losers));
    for tool in
        offer.tools.iter_mut().filter(|tool| taken_over(tool.server) && tool.reaches_model())
    {
        let winner = servers[last[&prefixes[tool.server]]].name;
        let text = format!("its server and `{winner}` get one name, and only one keeps its tools");
        tool.fate =
            Fate::Dropped(Diagnostic::explanation(text).fix("Rename one of the two servers"));
    }
}

/// Defers what may be deferred if tool search is on, and returns whether it is.
fn defer(settings: &ToolSettings, offer: &mut Offer, servers: &[Connected]) -> bool {
    let is_deferrable = |tool: &&mut Offered| {
        let server = &servers[tool.server];
        let marked = || server.tool(tool)["_meta"]["anthropic/alwaysLoad"] == true;
        let configured = server.entry.and_then(|id| settings.servers.get(&id)?.always_load);
        !configured.unwrap_or_else(marked)
    };
    let deferrable: Vec<&mut Offered> = offer.tools.iter_mut().filter(is_deferrable).collect();
    if !settings.deferral.applies_to(deferrable.iter().filter_map(|tool| tool.definition())) {
        return false;
    }
    for tool in deferrable {
        tool.defer(format!("{}\n", tool.exposed_as));
    }
    true
}
