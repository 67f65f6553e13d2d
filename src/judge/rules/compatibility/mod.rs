//! What model providers refuse, judged on a definition, and what harnesses do to a tool, as their
//! own wire step reports it.

mod array_without_items;
mod invalid_property_key;
pub mod large_result;
mod name_too_long;
mod numeric_enum;
mod pages_ignored;
mod root_combinator;
mod schema_cut;
mod text_cut;
mod too_many_tools;
mod tool_dropped;
mod tool_list_lost;
mod tool_renamed;

use harnesses::document::{Code, Diagnostic};
use harnesses::harness::Profile;
use harnesses::model::offer::{Connected, Fate, Offer, Offered};

use super::safety::shadows_builtin;
use crate::judge::definition::tool::{Tool, label};
use crate::judge::rule::{Finding, Rule, Severity};

crate::judge::rule::group!(Tool:
    root_combinator, invalid_property_key, array_without_items, numeric_enum;
    tool_dropped, tool_list_lost, text_cut, schema_cut, tool_renamed, name_too_long,
    too_many_tools, pages_ignored, large_result,
);

/// The rules on what a harness takes away, whatever its user has named the server.
pub const LOSSES: &[&Rule] =
    &[&tool_dropped::RULE, &tool_list_lost::RULE, &text_cut::RULE, &schema_cut::RULE];

/// What one harness makes of some servers.
pub struct Exposure<'a> {
    pub profile: &'static Profile,
    pub servers: &'a [Connected<'a>],
    pub offer: &'a Offer,
}

/// What the harness does to the tools, and the exposed names that shadow its own.
pub fn in_session(exposure: &Exposure) -> Vec<Finding> {
    let Exposure { profile, offer, .. } = exposure;
    let of_tools = offer.tools.iter().flat_map(|tool| exposure.of_tool(tool));
    let of_session =
        offer.diagnostics.iter().filter_map(|diagnostic| exposure.of_session(diagnostic));
    of_tools.chain(of_session).map(|finding| finding.harness(profile.id)).collect()
}

impl Exposure<'_> {
    fn of_tool(&self, tool: &Offered) -> Vec<Finding> {
        let server = &self.servers[tool.server];
        // A tool that is filtered out matters only if it takes its siblings with it.
        let matters = |diagnostic: &&Diagnostic| {
            diagnostic.code == Code::ListLost || !matches!(tool.fate, Fate::Filtered(_))
        };
        let diagnosed = tool
            .diagnostics
            .iter()
            .filter(matters)
            .map(|diagnostic| self.of_diagnostic(diagnostic, tool));
        let shadowing = shadows_builtin::check(&tool.exposed_as, &[self.profile]);
        let findings = diagnosed.chain(shadowing.filter(|_| tool.reaches_model()));
        let name = || label(&server.catalogue.tools[tool.tool], tool.tool);
        findings.map(|finding| finding.server(server.name).tool(&name())).collect()
    }

    fn of_diagnostic(&self, diagnostic: &Diagnostic, tool: &Offered) -> Finding {
        let rule = match diagnostic.code {
            Code::ToolDropped => &tool_dropped::RULE,
            Code::ListLost => &tool_list_lost::RULE,
            Code::TextCut => &text_cut::RULE,
            Code::SchemaCut => &schema_cut::RULE,
            Code::Renamed => &tool_renamed::RULE,
            Code::NameTooLong => &name_too_long::RULE,
            _ => &tool_dropped::RULE,
        };
        let is_lost = diagnostic.code == Code::NameTooLong && matches!(tool.fate, Fate::Dropped(_));
        let finding = rule.finding(self.attributed(&diagnostic.message), diagnostic.fix.clone());
        finding
            .severity(if is_lost { Severity::High } else { rule.severity })
            .pointer(&diagnostic.pointer)
    }

    fn of_session(&self, diagnostic: &Diagnostic) -> Option<Finding> {
        let rule = match diagnostic.code {
            Code::TooManyTools => &too_many_tools::RULE,
            Code::PagesIgnored => &pages_ignored::RULE,
            Code::InstructionsCut | Code::InstructionsDeferred => &text_cut::RULE,
            _ => return None,
        };
        let fix = diagnostic.fix.text().unwrap_or(rule.fix.trim_end_matches('.'));
        let server = diagnostic.server.clone();
        let severity = if diagnostic.code == Code::InstructionsDeferred {
            Severity::Info
        } else {
            rule.severity
        };
        Some(Finding {
            server,
            severity,
            ..rule.finding(self.attributed(&diagnostic.message), fix)
        })
    }

    /// Makes sure that a message says which harness is hit.
    fn attributed(&self, message: &str) -> String {
        let name = self.profile.name;
        if message.contains(name) { message.to_owned() } else { format!("{name}: {message}") }
    }
}
