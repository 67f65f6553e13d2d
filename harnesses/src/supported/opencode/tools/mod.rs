//! What the model gets of the tools that servers list.

pub mod code_mode;
pub mod permissions;
mod signature;
pub mod wire;

use std::collections::HashSet;

use serde_json::Value;

use super::session::OpenCodeSession;
use super::{NAME, PROFILE};
use crate::document::Diagnostic;
use crate::model::offer::listing::{Demands, LIST, OBJECT, OBJECT_SCHEMA, PROPERTY, TEXTS};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, mangle, tool_name};
use crate::model::wildcard;
use permissions::{Merged, Rule, Rules};

/// The three built-in tools for listing and reading resources.
const RESOURCE_TOOLS_TOKENS: usize = 285;

/// OpenCode's MCP client validates the list as a whole, all but the output schemas.
const DEMANDS: Demands = Demands {
    input_schema: OBJECT_SCHEMA,
    optional: &[
        ("/inputSchema/required", TEXTS),
        ("/inputSchema/properties", OBJECT),
        ("/inputSchema/properties/*", PROPERTY),
        ("/icons", LIST),
        ("/execution", OBJECT),
    ],
    null_is_absent: false,
};

pub fn offer(session: &OpenCodeSession, servers: &[Connected]) -> Offer {
    let rules = Merged::of(&session.layers).rules(session.ignores_case);
    let mut offer = Offer::default();
    let (mut instructing, mut offers_resources) = (Vec::new(), false);
    for (index, server) in servers.iter().enumerate() {
        let tools = offer_tools(session, &rules, index, server);
        // OpenCode closes a server whose list it rejects.
        if !tools.iter().any(|tool| matches!(tool.fate, Fate::Dropped(_))) {
            offers_resources |= server.catalogue.offers_resources;
            instructing.extend(
                (tools.is_empty() || tools.iter().any(Offered::reaches_model)).then_some(index),
            );
        }
        offer.tools.extend(tools);
    }
    // Between servers it is a race, which the one that connects last wins.
    offer.keep_one_per_name((0..offer.tools.len()).rev());
    add_instructions(&mut offer, servers, &instructing);
    if offers_resources && !rules.hides("read") {
        offer.add_up_front(None, Wire::fixed(RESOURCE_TOOLS_TOKENS));
    }
    offer.diagnostics = unmatched_filters(session, &rules, servers, &offer.tools);
    if session.code_mode {
        code_mode::defer(&mut offer, servers);
    }
    offer
}

pub fn exposed(name: &str) -> String {
    mangle(name, "_-")
}

fn offer_tools(
    session: &OpenCodeSession,
    rules: &Rules,
    index: usize,
    server: &Connected,
) -> Vec<Offered> {
    let tools = &server.catalogue.tools;
    let flaws: Vec<Option<Diagnostic>> =
        tools.iter().map(|tool| Some(DEMANDS.first_misfit(tool)?.loses_list(NAME))).collect();
    let list_lost = flaws.iter().flatten().next().cloned();
    let prefix = exposed(server.name);
    // In code mode every tool is reached through this built-in.
    let gate = rules.deciding("execute").filter(|rule| session.code_mode && rule.hides);
    let offer_one = |(position, (tool, flaw)): (usize, (&Value, Option<Diagnostic>))| {
        let name = format!("{prefix}_{}", exposed(tool_name(tool)));
        let rule = gate.or_else(|| rules.deciding(&name));
        let fate = match (&list_lost, rule) {
            (Some(reason), _) => Fate::Dropped(reason.clone()),
            (None, Some(rule)) if rule.hides => Fate::Filtered(rule.reason()),
            (None, _) => Fate::Sent(Wire::json(&session.provider.definition(&name, tool))),
        };
        let mut offered = Offered::new(index, position, name, fate);
        offered.diagnostics.extend(flaw);
        if offered.reaches_model() {
            offered.pre_approved = rule.filter(|rule| rule.allows).map(Rule::reason);
            offered.diagnostics.extend(name_issues(session, tool_name(tool), &offered.exposed_as));
        }
        offered
    };
    tools.iter().zip(flaws).enumerate().map(offer_one).collect()
}

fn name_issues(session: &OpenCodeSession, own: &str, exposed_as: &str) -> Vec<Diagnostic> {
    let renamed = (!exposed_as.ends_with(own)).then(|| Diagnostic::renamed(NAME, exposed_as));
    let outcome = "sends requests that the provider rejects";
    let too_long =
        Diagnostic::name_too_long(NAME, exposed_as.len(), session.provider.name_limit(), outcome);
    renamed.into_iter().chain(too_long.filter(|_| !session.code_mode)).collect()
}

fn add_instructions(offer: &mut Offer, servers: &[Connected], instructing: &[usize]) {
    let before = offer.extras.len();
    for (index, server) in
        instructing.iter().filter_map(|&index| Some((index, servers.get(index)?)))
    {
        let text = server.catalogue.instructions.as_deref().unwrap_or_default().trim();
        if !text.is_empty() {
            let (name, indented) = (server.name, text.replace('\n', "\n    "));
            let element = format!("  <server name=\"{name}\">\n    {indented}\n  </server>\n");
            offer.add_up_front(Some(index), Wire::text(element));
        }
    }
    if offer.extras.len() > before {
        offer.add_up_front(None, Wire::text("<mcp_instructions>\n</mcp_instructions>"));
    }
}

/// Deny rules that were meant for a listed server and match none of its tools. Any other rule may
/// be for a built-in, a plugin's tool or a server that was not listed.
fn unmatched_filters(
    session: &OpenCodeSession,
    rules: &Rules,
    servers: &[Connected],
    tools: &[Offered],
) -> Vec<Diagnostic> {
    let names: HashSet<String> = tools.iter().map(|tool| rules.fold(&tool.exposed_as)).collect();
    let listed: HashSet<&str> = servers.iter().map(|server| server.name).collect();
    let unlisted: Vec<_> =
        session.server_names.iter().filter(|it| !listed.contains(it.as_str())).collect();
    let matches_a_tool = |key: &str| match rules.fold(key) {
        key if permissions::is_pattern(&key) => {
            names.iter().any(|it| wildcard::matches_with_single(&key, it))
        }
        key => names.contains(&key),
    };
    let remark = |rule: &Rule| {
        let key = &rule.key;
        let is_for_builtin = PROFILE.builtin_tools.contains(&key.as_str());
        if is_for_builtin || matches_a_tool(key) || unlisted.iter().any(|name| aims_at(key, name)) {
            return None;
        }
        let server = servers.iter().find(|it| aims_at(key, it.name))?;
        let spelling = format!("the name as the model sees it, `{}_TOOL`", exposed(server.name));
        Some(Diagnostic::unmatched_filter(key, &rule.at, &spelling).server(server.name))
    };
    rules.all.iter().filter(|rule| rule.hides).filter_map(remark).collect()
}

/// Whether a rule's key starts with a server's name, in any case and any harness's spelling.
fn aims_at(key: &str, server: &str) -> bool {
    let (key, server) = (exposed(key).to_lowercase(), exposed(server).to_lowercase());
    let mut spellings = ["", "mcp__", "mcp_"].iter().filter_map(|prefix| key.strip_prefix(prefix));
    spellings.any(|it| {
        it.strip_prefix(&server).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    })
}
