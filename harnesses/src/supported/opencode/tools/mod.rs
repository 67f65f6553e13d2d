//! What the model gets of the tools that servers list.

pub mod code_mode;
pub mod permissions;
pub mod signature;
pub mod unmatched;
pub mod wire;

use super::profile::{NAME, PROFILE};
use super::settings::Layer;
use super::state;
use crate::document::Diagnostic;
use crate::host::Os;
use crate::model::offer::listing::{Demands, LIST, OBJECT, OBJECT_SCHEMA, PROPERTY, TEXTS};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_name};
use crate::reading::Reading;
use permissions::{MergedSettings, Permissions, Rule};
use unmatched::unmatched_filters;
use wire::{Provider, sanitized};

/// The tokens of the three built-in tools for listing and reading resources.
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

/// Everything in a session's configuration that acts on tools.
#[derive(Default)]
pub struct ToolRules {
    /// Lowest precedence first. They are kept unmerged so that an edit can be tried on one.
    pub layers: Vec<Layer>,
    pub code_mode: bool,
    pub ignores_case: bool,
    /// Every server that a source names, whether or not it loads.
    server_names: Vec<String>,
    /// As `provider/model`.
    pub model: Option<String>,
    provider: Provider,
}

impl ToolRules {
    pub fn new(reading: &mut Reading, merged: &MergedSettings, layers: Vec<Layer>) -> Self {
        let model = merged.model().or_else(|| state::recent_model(reading));
        Self {
            layers,
            code_mode: code_mode::is_on(reading.host),
            ignores_case: reading.host.os == Os::Windows,
            server_names: reading.setup.entries.iter().map(|entry| entry.name.clone()).collect(),
            provider: model
                .as_ref()
                .map(|id| Provider::of(id, merged.providers()))
                .unwrap_or_default(),
            model,
        }
    }

    pub fn offer(&self, servers: &[Connected]) -> Offer {
        let rules = MergedSettings::of(&self.layers).rules(self.ignores_case);
        let mut offer = Offer::default();
        let mut offers_resources = false;
        for (index, server) in servers.iter().enumerate() {
            let tools = self.offer_tools(&rules, index, server);
            // OpenCode closes a server whose list it rejects.
            if !tools.iter().any(|tool| matches!(tool.fate, Fate::Dropped(_))) {
                offers_resources |= server.catalogue.offers_resources;
                if tools.is_empty() || tools.iter().any(Offered::reaches_model) {
                    add_instructions(&mut offer, index, server);
                }
            }
            offer.tools.extend(tools);
        }
        // Of tools with the same name, that of the server which connects last wins. That is a race.
        offer.keep_one_per_name((0..offer.tools.len()).rev());
        if !offer.extras.is_empty() {
            offer.add_up_front(None, Wire::text("<mcp_instructions>\n</mcp_instructions>"));
        }
        if offers_resources && !rules.hides("read") {
            offer.add_up_front(None, Wire::fixed(RESOURCE_TOOLS_TOKENS));
        }
        offer.diagnostics =
            unmatched_filters(&self.server_names, &PROFILE, &rules, servers, &offer.tools);
        if self.code_mode {
            code_mode::defer(&mut offer, servers);
        }
        offer
    }

    fn offer_tools(&self, rules: &Permissions, index: usize, server: &Connected) -> Vec<Offered> {
        let tools = &server.catalogue.tools;
        let fault = |tool| Some(DEMANDS.first_mismatch(tool)?.loses_list(NAME));
        let list_lost = tools.iter().find_map(fault);
        let prefix = sanitized(server.name);
        // In code mode every tool is reached through this built-in, so denying it hides them all.
        let execute_denial = rules.deciding("execute").filter(|rule| self.code_mode && rule.hides);
        let offer_one = |(position, tool)| {
            let name = format!("{prefix}_{}", sanitized(tool_name(tool)));
            let rule = execute_denial.or_else(|| rules.deciding(&name));
            let fate = match (&list_lost, rule) {
                (Some(reason), _) => Fate::Dropped(reason.clone()),
                (None, Some(rule)) if rule.hides => Fate::Filtered(rule.reason()),
                (None, _) => Fate::Sent(Wire::json(&self.provider.definition(&name, tool))),
            };
            let mut offered = Offered::new(index, position, name, fate);
            if list_lost.is_some() {
                offered.diagnostics.extend(fault(tool));
            } else if offered.reaches_model() {
                offered.pre_approved = rule.filter(|rule| rule.allows).map(Rule::reason);
                offered.diagnostics = self.name_problems(tool_name(tool), &offered.exposed_as);
            }
            offered
        };
        tools.iter().enumerate().map(offer_one).collect()
    }

    fn name_problems(&self, own: &str, exposed_as: &str) -> Vec<Diagnostic> {
        let renamed = (!exposed_as.ends_with(own)).then(|| Diagnostic::renamed(NAME, exposed_as));
        let outcome = "sends requests that the provider rejects";
        let too_long =
            Diagnostic::name_too_long(NAME, exposed_as.len(), self.provider.name_limit(), outcome);
        renamed.into_iter().chain(too_long.filter(|_| !self.code_mode)).collect()
    }
}

fn add_instructions(offer: &mut Offer, index: usize, server: &Connected) {
    let text = server.catalogue.instructions.as_deref().unwrap_or_default().trim();
    if !text.is_empty() {
        let (name, indented) = (server.name, text.replace('\n', "\n    "));
        let element = format!("  <server name=\"{name}\">\n    {indented}\n  </server>\n");
        offer.add_up_front(Some(index), Wire::text(element));
    }
}
