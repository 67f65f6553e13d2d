//! What the model gets: the names of all tools, and each definition when it asks.

use serde_json::Value;

use super::cli;
use super::profile::{CONFIG_FORMAT, NAME};
use crate::document::{Diagnostic, Location, Node};
use crate::model::edit::Edits;
use crate::model::offer::{Connected, ExtraKind, Offer, Wire, tool_name};
use crate::model::wildcard;
use crate::reading::described::Rules;
use crate::reading::described::session::{DescribedSession, definition};
use crate::reading::{Reading, javascript};

/// The most characters of a server's and a tool's name together at which Cursor does not warn.
const NAME_LIMIT: usize = 59;

#[derive(Default)]
pub struct ToolSettings {
    /// The `server:tool` patterns of the calls that run without asking, in lower case.
    allowed: Vec<(String, Location)>,
    uses_cli: bool,
}

impl ToolSettings {
    pub fn read(reading: &mut Reading, uses_cli: bool) -> Self {
        let file = reading.host.home.join(".cursor/permissions.json");
        let permissions = reading.side_settings(&file, CONFIG_FORMAT.syntax());
        let items = permissions.iter().flat_map(|root| root.items_of("mcpAllowlist"));
        let pattern = |item: &Node| Some((item.as_str()?.to_lowercase(), item.at.clone()));
        Self { allowed: items.filter_map(pattern).collect(), uses_cli }
    }

    pub fn into_session(self) -> DescribedSession {
        DescribedSession::new(NAME, None, Box::new(self))
    }
}

impl Rules for ToolSettings {
    fn exposed_name(&self, server: &str, tool: &str) -> String {
        format!("mcp_{server}_{tool}")
    }

    fn definition(&self, _: &str, tool: &Value) -> Wire {
        definition(tool_name(tool), tool)
    }

    fn approves(&self, server: &str, tool: &str) -> Option<Diagnostic> {
        let call = format!("{server}:{tool}").to_lowercase();
        let (_, at) = self.allowed.iter().find(|(pattern, _)| wildcard::matches(pattern, &call))?;
        Some(Diagnostic::listed("mcpAllowlist", at).fix("Narrow or remove that item"))
    }

    fn finish(&self, servers: &[Connected], offer: &mut Offer) {
        for tool in &mut offer.tools {
            let server = &servers[tool.server];
            let name = tool_name(server.tool(tool));
            let length = javascript::length(server.name) + javascript::length(name);
            let outcome = "may leave the tool out";
            tool.diagnostics.extend(Diagnostic::name_too_long(NAME, length, NAME_LIMIT, outcome));
            tool.defer(format!("{name}\n"));
        }
        let mut first = 0;
        for (index, Connected { catalogue, .. }) in servers.iter().enumerate() {
            // A call names the server and the tool apart, so only one server's tools can clash.
            offer.keep_one_per_name(first..first + catalogue.tools.len());
            first += catalogue.tools.len();
            if let Some(instructions) = &catalogue.instructions {
                offer.add_extra(Some(index), ExtraKind::OnDemand, Wire::text(instructions));
            }
        }
    }

    /// Cursor keeps its switches in its own state, which no edit to a config file can change.
    fn switch_off(&self, names: &[&str], edits: &mut Edits) -> bool {
        for name in names {
            let mut step = format!("Switch `{name}` off in Cursor's MCP settings");
            if self.uses_cli {
                step += &format!(", and run `{}`", cli::command("disable", name));
            }
            edits.step(step);
        }
        true
    }
}
