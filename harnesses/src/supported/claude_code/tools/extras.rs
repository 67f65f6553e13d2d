//! What servers add to a request beside their tools.

use super::permissions::Permissions;
use super::text;
use crate::document::{Code, Diagnostic};
use crate::model::offer::{Connected, ExtraKind, Offer, Wire};
use crate::supported::claude_code::profile::NAME;

/// The heading and sentence above all servers' instructions.
const INSTRUCTIONS_HEADING_TOKENS: usize = 21;

/// The built-in tools that come with the first server to offer resources, and the tokens of each
/// one's definition.
const RESOURCE_TOOLS: [(&str, usize); 3] =
    [("ListMcpResourcesTool", 135), ("ReadMcpResourceDirTool", 198), ("ReadMcpResourceTool", 134)];

pub fn add_instructions(offer: &mut Offer, servers: &[Connected]) {
    let mut heading = Some(Wire::fixed(INSTRUCTIONS_HEADING_TOKENS));
    for (index, server) in servers.iter().enumerate() {
        let instructions = server.catalogue.instructions.as_deref();
        let Some(instructions) = instructions.filter(|text| !text.is_empty()) else { continue };
        if let Some(heading) = heading.take() {
            offer.add_up_front(None, heading);
        }
        let shortened = text::cut(instructions);
        if shortened.is_some() {
            let message = format!("{NAME} cuts the instructions at {} characters", text::LIMIT);
            let fix = "Shorten them, and put what matters most first";
            let reason = Diagnostic::explanation(message).fix(fix);
            offer.diagnostics.push(reason.code(Code::InstructionsCut).server(server.name));
        }
        let body = shortened.unwrap_or_else(|| Wire::text(instructions));
        let section = Wire { text: format!("## {}\n{}\n\n", server.name, body.text), ..body };
        offer.add_up_front(Some(index), section);
    }
}

pub fn add_resource_tools(
    offer: &mut Offer,
    servers: &[Connected],
    permissions: &Permissions,
    searching: bool,
) {
    if !servers.iter().any(|server| server.catalogue.offers_resources) {
        return;
    }
    let allowed = RESOURCE_TOOLS.into_iter().filter(|(name, _)| !permissions.denies_built_in(name));
    for (name, tokens) in allowed {
        let definition = Wire::fixed(tokens);
        if searching {
            offer.add_up_front(None, Wire::text(format!("{name}\n")));
            offer.add_extra(None, ExtraKind::OnDemand, definition);
        } else {
            offer.add_up_front(None, definition);
        }
    }
}
