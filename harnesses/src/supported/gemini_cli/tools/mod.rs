//! What the model gets: every tool that passes the filters, in full, with each request.

pub mod filter;
mod permissions;
mod policy_files;
pub mod wire;

use super::places::Places;
use super::plugins::Extension;
use super::profile::NAME;
use super::settings::Settings;
use crate::document::{Code, Diagnostic};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_name};
use crate::reading::Reading;
use filter::{Exclusions, ServerTools};
use permissions::ToolPolicy;

/// The tokens of the text around a server's instructions, and of the built-in tools for resources.
const INSTRUCTIONS_WRAPPER_TOKENS: usize = 26;
const RESOURCE_TOOLS_TOKENS: usize = 221;
const RESOURCE_TOOLS: usize = 2;

/// The API's limit on tools, which Gemini CLI does not check, and how many are its own.
const MAX_DECLARATIONS: usize = 512;
const BUILT_IN_DECLARATIONS: usize = 16;

/// Everything in a session's configuration that hides or approves tools.
#[derive(Default)]
pub struct ToolRules {
    server_tools: ServerTools,
    exclusions: Exclusions,
    policy: ToolPolicy,
}

impl ToolRules {
    pub fn load(
        reading: &mut Reading,
        places: &Places,
        settings: &Settings,
        extensions: &[&Extension],
        server_tools: ServerTools,
    ) -> Self {
        let file_rules = policy_files::load(reading, places, settings, extensions);
        let policy = ToolPolicy::new(settings, &server_tools, file_rules);
        Self { server_tools, exclusions: Exclusions::of(settings, extensions), policy }
    }

    pub fn offer(&self, servers: &[Connected]) -> Offer {
        let mut offer = Offer::default();
        for (index, server) in servers.iter().enumerate() {
            self.register(&mut offer, index, server);
        }
        // Of tools with the same name, the last to register wins. Between servers that is a race.
        offer.keep_one_per_name((0..offer.tools.len()).rev());
        let prefixes: Vec<String> =
            servers.iter().map(|server| wire::exposed_name(server.name, "")).collect();
        for tool in offer.tools.iter_mut().filter(|tool| tool.reaches_model()) {
            self.apply_policy(tool, &servers[tool.server], &prefixes[tool.server]);
        }
        hide_replaced_tools(&mut offer.tools);
        let exposed = offer.tools.iter().map(|tool| tool.exposed_as.as_str()).collect();
        // A server named `mcp` has the prefix of all others, listed here or not.
        let prefixes = prefixes.iter().map(String::as_str).filter(|it| *it != "mcp_").collect();
        offer.diagnostics.extend(self.exclusions.unmatched(&prefixes, &exposed));

        let has_resources = servers.iter().any(|server| server.catalogue.offers_resources);
        if has_resources {
            offer.add_up_front(None, Wire::fixed(RESOURCE_TOOLS_TOKENS));
        }
        let built_in = BUILT_IN_DECLARATIONS + if has_resources { RESOURCE_TOOLS } else { 0 };
        offer.diagnostics.extend(too_many_tools(&offer.tools, servers, built_in));
        offer
    }

    /// Adds one server's tools and instructions, as far as the server alone decides their fate.
    fn register(&self, offer: &mut Offer, index: usize, server: &Connected) {
        let catalogue = server.catalogue;
        let filters = server.entry.and_then(|entry| self.server_tools.filters.get(&entry));
        let fault = |tool| Some(wire::DEMANDS.first_mismatch(tool)?.loses_list(NAME));
        let list_lost = catalogue.tools.iter().take(catalogue.first_page).find_map(fault);
        for (position, tool) in catalogue.tools.iter().enumerate() {
            let name = tool_name(tool);
            let exposed_as = wire::exposed_name(server.name, name);
            let mut diagnostics = Vec::new();
            let fate = if position >= catalogue.first_page {
                Fate::Dropped(beyond_first_page())
            } else if let Some(reason) = &list_lost {
                diagnostics.extend(fault(tool));
                Fate::Dropped(reason.clone())
            } else if name.is_empty() {
                diagnostics.push(Diagnostic::nameless(NAME));
                Fate::Dropped(Diagnostic::nameless(NAME))
            } else if let Some(reason) = filters.and_then(|filters| filters.hides(name)) {
                Fate::Filtered(reason)
            } else {
                diagnostics = wire::alterations(server.name, tool);
                Fate::Sent(wire::definition(&exposed_as, tool))
            };
            let offered = Offered::new(index, position, exposed_as, fate);
            offer.tools.push(Offered { diagnostics, ..offered });
        }

        if catalogue.tools.len() > catalogue.first_page {
            let problem = beyond_first_page().code(Code::PagesIgnored);
            offer.diagnostics.push(problem.server(server.name));
        }
        offer.diagnostics.extend(filters.iter().flat_map(|filter| filter.lists.unmatched(server)));
        if let Some(text) = catalogue.instructions.as_ref().filter(|text| !text.is_empty()) {
            let wire = Wire::text(format!("{}\n{text}", server.name));
            offer.add_up_front(Some(index), wire.plus(INSTRUCTIONS_WRAPPER_TOKENS));
        }
    }

    /// Applies the session's exclusions and policy to a registered tool.
    fn apply_policy(&self, tool: &mut Offered, server: &Connected, prefix: &str) {
        let definition = server.tool(tool);
        let rule = self.policy.deciding_rule(server.name, &tool.exposed_as, definition);
        match self.exclusions.hides(&tool.exposed_as, prefix).or_else(|| rule?.denial()) {
            Some(reason) => tool.fate = Fate::Filtered(reason),
            None => {
                let trusted = self.server_tools.trusted.get(server.name);
                let by_trust = trusted.map(|at| permissions::approval("`trust`", at));
                tool.pre_approved = by_trust.or_else(|| rule?.approval());
            }
        }
    }
}

fn beyond_first_page() -> Diagnostic {
    Diagnostic::explanation(format!("{NAME} reads only the first page of a server's tools"))
        .fix("Have the server list all its tools on one page")
}

/// A tool that lost its name to a hidden tool counts as hidden too, since the clash has no effect.
fn hide_replaced_tools(tools: &mut [Offered]) {
    for index in 0..tools.len() {
        if let Fate::Replaced(winner) = tools[index].fate
            && let Fate::Filtered(reason) = &tools[winner].fate
        {
            tools[index].fate = Fate::Filtered(reason.clone());
        }
    }
}

fn too_many_tools(tools: &[Offered], servers: &[Connected], built_in: usize) -> Option<Diagnostic> {
    let visible = || tools.iter().filter(|tool| tool.reaches_model());
    let total = built_in + visible().count();
    let excess = total.checked_sub(MAX_DECLARATIONS).filter(|excess| *excess > 0)?;
    let mut counts = vec![0; servers.len()];
    visible().for_each(|tool| counts[tool.server] += 1);
    let mut largest: Vec<_> = servers.iter().zip(counts).collect();
    largest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let largest =
        largest.iter().take(3).map(|(server, count)| format!("`{}` ({count})", server.name));
    let reason = Diagnostic::explanation(format!(
        "{NAME} sends {total} tools, its own included, and the API is reported to refuse more \
         than {MAX_DECLARATIONS}; the largest servers are {}",
        largest.collect::<Vec<_>>().join(", ")
    ))
    .fix(format!("Hide at least {excess} with `includeTools` or `excludeTools`"));
    Some(reason.code(Code::TooManyTools))
}
