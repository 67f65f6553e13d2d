//! What the model gets of the tools that servers list.

mod catalogue;
mod comment;
mod signature;

use serde_json::Value;

use super::profile::PROFILE;
use super::session::OpenCode2Session;
use crate::document::Diagnostic;
use crate::model::offer::json_schema::in_parsed_order;
use crate::model::offer::listing::{Demands, LIST, OBJECT, OBJECT_SCHEMA, TEXTS};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_description, tool_name};
use crate::supported::opencode::profile::NAME;
use crate::supported::opencode::tools::permissions::{Permissions, Rule};
use crate::supported::opencode::tools::unmatched::unmatched_filters;
use crate::supported::opencode::tools::wire::sanitized;

/// The tokens of the sentence that says where a server's tools are, without their namespace.
const CALLING_HINT_TOKENS: usize = 13;

/// OpenCode validates each tool by itself.
const DEMANDS: Demands = Demands {
    input_schema: OBJECT_SCHEMA,
    optional: &[
        ("/inputSchema/required", TEXTS),
        ("/inputSchema/properties", OBJECT),
        ("/outputSchema", OBJECT),
        ("/icons", LIST),
        ("/execution", OBJECT),
    ],
    null_is_absent: false,
};

pub fn offer(session: &OpenCode2Session, servers: &[Connected]) -> Offer {
    let rules = session.agent().permissions;
    // Code mode works through this built-in. Without it, every tool is sent in full.
    let has_code_mode = !rules.hides("execute");
    let in_code_mode = |server: &Connected| has_code_mode && session.wants_code_mode(server);
    let mut offer = Offer::default();
    for (index, server) in servers.iter().enumerate() {
        let lister =
            Lister { session, rules: &rules, index, server, in_code_mode: in_code_mode(server) };
        let tools = server.catalogue.tools.iter().enumerate();
        let tools: Vec<_> = tools.map(|(position, tool)| lister.offer(position, tool)).collect();
        if let Some(wire) =
            lister.instructions().filter(|_| tools.iter().any(Offered::reaches_model))
        {
            offer.add_up_front(Some(index), wire);
        }
        offer.tools.extend(tools);
    }
    if !offer.extras.is_empty() {
        offer.add_up_front(None, Wire::text("<mcp_instructions>\n</mcp_instructions>"));
    }
    keep_last_of_each_name(&mut offer, servers);
    offer.diagnostics =
        unmatched_filters(&session.entry_names, &PROFILE, &rules, servers, &offer.tools);
    catalogue::list(&mut offer, servers, &rules);
    offer
}

/// Makes the offer for one server.
struct Lister<'a> {
    session: &'a OpenCode2Session,
    rules: &'a Permissions,
    index: usize,
    server: &'a Connected<'a>,
    in_code_mode: bool,
}

impl Lister<'_> {
    fn offer(&self, position: usize, tool: &Value) -> Offered {
        let own_name = tool_name(tool);
        let name = format!("{}_{}", sanitized(self.server.name), sanitized(own_name));
        let offered = |fate| Offered::new(self.index, position, name.clone(), fate);
        let mismatch = DEMANDS.first_mismatch(tool).map(|mismatch| mismatch.drops_tool(NAME));
        if let Some(fault) =
            mismatch.or_else(|| own_name.is_empty().then(|| Diagnostic::nameless(NAME)))
        {
            return Offered { diagnostics: vec![fault.clone()], ..offered(Fate::Dropped(fault)) };
        }
        let rule = self.rules.last_matching(&name);
        if let Some(rule) = rule.filter(|rule| rule.hides) {
            return offered(Fate::Filtered(rule.reason()));
        }
        let provider = self.session.provider;
        let renamed = (!name.ends_with(own_name)).then(|| Diagnostic::renamed(NAME, &name));
        let mut diagnostics = Vec::from_iter(renamed);
        let fate = if self.in_code_mode {
            // The catalogue fills both in, once it is known which tools remain.
            Fate::Deferred { announcement: Wire::default(), definition: Wire::default() }
        } else {
            let outcome = "sends requests that the provider rejects";
            diagnostics.extend(Diagnostic::name_too_long(
                NAME,
                name.len(),
                provider.name_limit(),
                outcome,
            ));
            let schema = in_parsed_order(&tool["inputSchema"]).into();
            Fate::Sent(Wire::json(&provider.declaration(&name, tool_description(tool), &schema)))
        };
        let pre_approved = rule.filter(|rule| rule.allows).map(Rule::reason);
        Offered { pre_approved, diagnostics, ..offered(fate) }
    }

    fn instructions(&self) -> Option<Wire> {
        let text = self.server.catalogue.instructions.as_deref()?.trim();
        let (name, indented) = (self.server.name, text.replace('\n', "\n    "));
        let mut wire =
            Wire::text(format!("  <server name=\"{name}\">\n    {indented}\n  </server>\n"));
        if self.in_code_mode {
            wire.text += &format!("tools[\"{}\"]", sanitized(name));
            wire.fixed_tokens = CALLING_HINT_TOKENS;
        }
        (!text.is_empty()).then_some(wire)
    }
}

/// Tools are registered in the order of their servers' names and then their own, and a later one
/// takes the place of an earlier one with the same full name.
fn keep_last_of_each_name(offer: &mut Offer, servers: &[Connected]) {
    let mut order: Vec<usize> = (0..offer.tools.len()).collect();
    order.sort_by_cached_key(|index| {
        let offered = &offer.tools[*index];
        let server = &servers[offered.server];
        (collation_key(server.name), collation_key(tool_name(server.tool(offered))))
    });
    offer.keep_one_per_name(order.into_iter().rev());
}

/// Orders names as a locale does, as far as names that differ only in replaced characters need it.
fn collation_key(name: &str) -> Vec<(usize, char)> {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    name.chars()
        .map(|character| (PUNCTUATION.find(character).unwrap_or(usize::MAX), character))
        .collect()
}
