//! What the model gets: every tool that passes the filters, in full, with each request.

pub mod filter;
pub mod permissions;
mod policy_files;
pub mod wire;

use std::collections::HashSet;

use serde_json::Value;

use super::NAME;
use super::session::GeminiSession;
use crate::document::{Code, Diagnostic};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_name};
use filter::ToolFilters;

/// The wording around a server's instructions, and the two built-in tools for resources.
const INSTRUCTIONS_WRAPPER_TOKENS: usize = 26;
const RESOURCE_TOOLS_TOKENS: usize = 221;
const RESOURCE_TOOLS: usize = 2;

/// The API's limit, which the client does not check, and how much of it the client itself takes.
const MAX_DECLARATIONS: usize = 512;
const BUILT_IN_DECLARATIONS: usize = 16;

pub fn offer(session: &GeminiSession, servers: &[Connected]) -> Offer {
    let mut offer = Offer::default();
    for (index, server) in servers.iter().enumerate() {
        register(session, &mut offer, index, server);
    }
    // The last to register keeps a name. Between servers that is a race.
    offer.keep_one_per_name((0..offer.tools.len()).rev());
    let prefixes: Vec<String> = servers.iter().map(|it| wire::exposed_name(it.name, "")).collect();
    for tool in offer.tools.iter_mut().filter(|tool| tool.reaches_model()) {
        judge(session, tool, &servers[tool.server], &prefixes[tool.server]);
    }
    hide_with_their_keepers(&mut offer.tools);
    remark_on_exclusions(session, &mut offer, &prefixes);

    let has_resources = servers.iter().any(|server| server.catalogue.offers_resources);
    if has_resources {
        offer.add_up_front(None, Wire::fixed(RESOURCE_TOOLS_TOKENS));
    }
    let built_in = BUILT_IN_DECLARATIONS + if has_resources { RESOURCE_TOOLS } else { 0 };
    offer.diagnostics.extend(too_many_tools(&offer.tools, servers, built_in));
    offer
}

/// Adds one server's tools and instructions, as far as the server alone decides their fate.
fn register(session: &GeminiSession, offer: &mut Offer, index: usize, server: &Connected) {
    let catalogue = server.catalogue;
    let filters = server.entry.and_then(|entry| session.tools.filters.get(&entry));
    let first_page = catalogue.tools.iter().take(catalogue.first_page);
    let flaws: Vec<Option<Diagnostic>> =
        first_page.map(|tool| Some(wire::DEMANDS.first_misfit(tool)?.loses_list(NAME))).collect();
    let loss = flaws.iter().flatten().next().cloned();
    let mut flaws = flaws.into_iter();
    for (position, tool) in catalogue.tools.iter().enumerate() {
        let exposed_as = wire::exposed_name(server.name, tool_name(tool));
        let (fate, diagnostics) = match (flaws.next(), &loss) {
            (None, _) => (Fate::Dropped(beyond_first_page()), Vec::new()),
            (Some(flaw), Some(loss)) => (Fate::Dropped(loss.clone()), Vec::from_iter(flaw)),
            (Some(_), None) => admit(server.name, &exposed_as, tool, filters),
        };
        offer
            .tools
            .push(Offered { diagnostics, ..Offered::new(index, position, exposed_as, fate) });
    }

    if catalogue.tools.len() > catalogue.first_page {
        offer.diagnostics.push(beyond_first_page().code(Code::PagesIgnored).server(server.name));
    }
    offer.diagnostics.extend(filters.into_iter().flat_map(|it| it.lists.unmatched(server)));
    if let Some(text) = catalogue.instructions.as_ref().filter(|text| !text.is_empty()) {
        let wire = Wire::text(format!("{}\n{text}", server.name));
        offer.add_up_front(Some(index), wire.plus(INSTRUCTIONS_WRAPPER_TOKENS));
    }
}

/// Applies the session's exclusions and policy to a registered tool.
fn judge(session: &GeminiSession, tool: &mut Offered, server: &Connected, prefix: &str) {
    let definition = server.tool(tool);
    let rule = session.policy.deciding_rule(server.name, &tool.exposed_as, definition);
    match session.exclusions.hides(&tool.exposed_as, prefix).or_else(|| rule?.denial()) {
        Some(reason) => tool.fate = Fate::Filtered(reason),
        None => {
            let trusted = session.tools.trusted.get(server.name);
            let by_trust = trusted.map(|at| permissions::approval("`trust`", at));
            tool.pre_approved = by_trust.or_else(|| rule?.approval());
        }
    }
}

fn remark_on_exclusions(session: &GeminiSession, offer: &mut Offer, prefixes: &[String]) {
    let exposed: HashSet<&str> = offer.tools.iter().map(|it| it.exposed_as.as_str()).collect();
    // A server named `mcp` has the prefix of all others, listed here or not.
    let prefixes = prefixes.iter().map(String::as_str).filter(|it| *it != "mcp_").collect();
    offer.diagnostics.extend(session.exclusions.unmatched(&prefixes, &exposed));
}

fn admit(
    server: &str,
    exposed_as: &str,
    tool: &Value,
    filters: Option<&ToolFilters>,
) -> (Fate, Vec<Diagnostic>) {
    if tool_name(tool).is_empty() {
        let issue = Diagnostic::nameless(NAME);
        return (Fate::Dropped(issue.clone()), vec![issue]);
    }
    match filters.and_then(|filters| filters.hides(tool_name(tool))) {
        Some(reason) => (Fate::Filtered(reason), Vec::new()),
        None => (Fate::Sent(wire::wire(exposed_as, tool)), wire::alterations(server, tool)),
    }
}

fn beyond_first_page() -> Diagnostic {
    Diagnostic::explanation(format!("{NAME} reads only the first page of a server's tools"))
        .fix("Have the server list all its tools on one page")
}

/// A name that is hidden is no longer worth a clash.
fn hide_with_their_keepers(tools: &mut [Offered]) {
    for index in 0..tools.len() {
        if let Fate::Replaced(keeper) = tools[index].fate
            && let Fate::Filtered(reason) = &tools[keeper].fate
        {
            tools[index].fate = Fate::Filtered(reason.clone());
        }
    }
}

fn too_many_tools(tools: &[Offered], servers: &[Connected], built_in: usize) -> Option<Diagnostic> {
    let mut counts: Vec<(usize, &str)> = servers.iter().map(|server| (0, server.name)).collect();
    for tool in tools.iter().filter(|tool| tool.reaches_model()) {
        counts[tool.server].0 += 1;
    }
    let total = built_in + counts.iter().map(|(count, _)| count).sum::<usize>();
    let excess = total.checked_sub(MAX_DECLARATIONS).filter(|excess| *excess > 0)?;
    counts.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let largest = counts.iter().take(3).map(|(count, name)| format!("`{name}` ({count})"));
    let reason = Diagnostic::explanation(format!(
        "{NAME} sends {total} tools, its own included, and the API is reported to refuse more \
         than {MAX_DECLARATIONS}; the largest servers are {}",
        largest.collect::<Vec<_>>().join(", ")
    ))
    .fix(format!("Hide at least {excess} with `includeTools` or `excludeTools`"));
    Some(reason.code(Code::TooManyTools))
}
