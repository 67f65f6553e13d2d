//! From the tools that servers list to what the model gets.

pub mod deferral;
mod extras;
mod flatten;
pub mod input;
mod metaschema;
pub mod names;
pub mod permissions;
mod text;

use std::collections::HashMap;

use serde_json::{Value, json};

use super::NAME;
use super::session::ClaudeSession;
use crate::document::{Code, Diagnostic};
use crate::model::offer::{
    Connected, Fate, Offer, Offered, Wire, listing, tool_description, tool_name,
};

/// All that the model gets from a server named `ide`.
const IDE_TOOLS: [&str; 2] = ["getDiagnostics", "executeCode"];

pub fn offer(session: &ClaudeSession, servers: &[Connected]) -> Offer {
    let mut offer = Offer::default();
    for (server, connected) in servers.iter().enumerate() {
        let prefix = names::prefix(connected.name);
        for (tool, listed) in connected.catalogue.tools.iter().enumerate() {
            let exposed_as = names::exposed(&prefix, tool_name(listed));
            let mut diagnostics = Vec::new();
            let fate = fate(session, &prefix, &exposed_as, listed, &mut diagnostics);
            let mut offered =
                Offered { diagnostics, ..Offered::new(server, tool, exposed_as, fate) };
            if offered.reaches_model() {
                offered.pre_approved = session.permissions.approval(&prefix, &offered.exposed_as);
            }
            offer.tools.push(offered);
        }
    }
    settle_clashes(&mut offer, servers);
    let searching = defer(session, &mut offer, servers);
    extras::add_instructions(&mut offer, servers);
    extras::add_resource_tools(&mut offer, servers, &session.permissions, searching);
    offer.diagnostics.extend(session.permissions.unmatched(servers, &offer.tools));
    offer
}

/// What becomes of one tool, before clashes and deferral.
fn fate(
    session: &ClaudeSession,
    prefix: &str,
    exposed_as: &str,
    tool: &Value,
    diagnostics: &mut Vec<Diagnostic>,
) -> Fate {
    if let Some(reason) = session.permissions.denial(prefix, exposed_as) {
        return Fate::Filtered(reason);
    }
    if let Some(reason) = kept_from_model(prefix, tool) {
        return Fate::Filtered(reason);
    }
    match definition(session, exposed_as, tool, diagnostics) {
        Ok(definition) => Fate::Sent(definition),
        Err(issue) => {
            let reason = issue.clone();
            diagnostics.push(issue);
            Fate::Dropped(reason)
        }
    }
}

fn kept_from_model(prefix: &str, tool: &Value) -> Option<Diagnostic> {
    if prefix == "mcp__ide__" && !IDE_TOOLS.contains(&tool_name(tool)) {
        let text = "a server named `ide` offers only `getDiagnostics` and `executeCode`";
        return Some(Diagnostic::explanation(text).fix("Rename the server"));
    }
    listing::kept_from_model(tool)
}

fn definition(
    session: &ClaudeSession,
    exposed_as: &str,
    tool: &Value,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Wire, Diagnostic> {
    let input = input::prepare(tool, session.flags, diagnostics)?;
    names::check(exposed_as, tool_name(tool), diagnostics)?;
    let description = input.preface.text + &text::clean(tool_description(tool));
    let shortened = text::cut(&description);
    if shortened.is_some() {
        let message = format!("{NAME} cuts the description at {} characters", text::LIMIT);
        let fix = "Shorten it, and put what matters most first";
        diagnostics.push(Diagnostic::on_tool(Code::TextCut, "/description", message, fix));
    }
    let description = shortened.unwrap_or(Wire::text(description));
    let mut sent = json!({"name": exposed_as, "description": description.text});
    sent["input_schema"] = input.schema;
    Ok(Wire::json(&sent).plus(description.fixed_tokens + input.preface.fixed_tokens))
}

/// Of two tools with one name the first stays. Of two servers with one name, the one that connects
/// later takes over; that is a race, and the later in order stands for its winner.
fn settle_clashes(offer: &mut Offer, servers: &[Connected]) {
    let prefixes: Vec<String> = servers.iter().map(|server| names::prefix(server.name)).collect();
    let last: HashMap<&String, usize> = prefixes.iter().zip(0..).collect();
    let taken_over = |server: usize| last[&prefixes[server]] != server;
    let (losers, others): (Vec<usize>, Vec<usize>) =
        (0..offer.tools.len()).partition(|&index| taken_over(offer.tools[index].server));
    offer.keep_one_per_name(others.into_iter().chain(losers));
    for tool in offer.tools.iter_mut().filter(|it| taken_over(it.server) && it.reaches_model()) {
        let winner = servers[last[&prefixes[tool.server]]].name;
        let text = format!("its server and `{winner}` get one name, and only one keeps its tools");
        tool.fate =
            Fate::Dropped(Diagnostic::explanation(text).fix("Rename one of the two servers"));
    }
}

/// Defers what may be deferred if tool search is on, and returns whether it is.
fn defer(session: &ClaudeSession, offer: &mut Offer, servers: &[Connected]) -> bool {
    let may_wait = |tool: &&mut Offered| {
        let server = &servers[tool.server];
        let marked = || server.tool(tool)["_meta"]["anthropic/alwaysLoad"] == true;
        !session.always_load(server).unwrap_or_else(marked)
    };
    let waiting: Vec<&mut Offered> = offer.tools.iter_mut().filter(may_wait).collect();
    if !session.deferral.applies_to(waiting.iter().filter_map(|tool| tool.definition())) {
        return false;
    }
    for tool in waiting {
        tool.defer(format!("{}\n", tool.exposed_as));
    }
    true
}
