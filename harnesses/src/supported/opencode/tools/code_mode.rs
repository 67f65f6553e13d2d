//! Code mode, in which one built-in tool lists the MCP tools as TypeScript signatures.

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value, json};

use super::signature;
use super::wire::sanitized;
use crate::host::Host;
use crate::model::offer::{Connected, Fate, Offer, Wire, tool_description, tool_name};
use crate::reading::javascript;

pub const VARIABLE: &str = "OPENCODE_EXPERIMENTAL_CODE_MODE";

/// The tokens that all signatures together may take, at four characters to a token.
const BUDGET: usize = 2000;
/// The tokens of the built-in tool without its list of signatures. If that list is partial, the
/// tool also explains how to search.
const COMPLETE_TOKENS: usize = 566;
const PARTIAL_TOKENS: usize = 692;
const MAX_SUMMARY: usize = 120;

pub fn is_on(host: &Host) -> bool {
    let value = host.config_var(VARIABLE).or(host.config_var("OPENCODE_EXPERIMENTAL"));
    matches!(value, Some("1" | "true" | "yes" | "on" | "y"))
}

struct ListedTool {
    cost: usize,
    /// An index into the offer's tools.
    tool: usize,
    line: String,
}

pub fn defer(offer: &mut Offer, servers: &[Connected]) {
    let mut namespaces: BTreeMap<String, Vec<ListedTool>> = BTreeMap::new();
    for (index, offered) in offer.tools.iter_mut().enumerate() {
        let server = servers.get(offered.server).filter(|_| offered.reaches_model());
        let Some(server) = server else { continue };
        let tool = server.tool(offered);
        let namespace = sanitized(server.name);
        let path = signature::path(&namespace, &sanitized(tool_name(tool)));
        let signature = signature::of(&path, tool);
        let line = list_line(&signature, tool);
        let found =
            json!({"path": path, "description": tool_description(tool), "signature": signature});
        offered.fate =
            Fate::Deferred { announcement: Wire::default(), definition: Wire::json(&found) };
        let cost = (javascript::length(&line) + 2) / 4;
        namespaces.entry(namespace).or_default().push(ListedTool { cost, tool: index, line });
    }
    if namespaces.is_empty() {
        return;
    }
    let heading = |(name, tools): (&String, &Vec<_>)| format!("- {name} ({} tools)\n", tools.len());
    let headings = Wire::text(namespaces.iter().map(heading).collect::<String>());
    let total: usize = namespaces.values().map(Vec::len).sum();
    let shown = within_budget(namespaces.into_values());
    let fixed = if shown.len() == total { COMPLETE_TOKENS } else { PARTIAL_TOKENS };
    offer.add_up_front(None, headings.plus(fixed));
    for listing in shown {
        let fate = offer.tools.get_mut(listing.tool).map(|tool| &mut tool.fate);
        if let Some(Fate::Deferred { announcement, .. }) = fate {
            *announcement = Wire::text(listing.line + "\n");
        }
    }
}

fn list_line(signature: &str, tool: &Value) -> String {
    let summary = tool_description(tool).split('\n').next().unwrap_or_default().trim();
    match summary.chars().count() {
        0 => format!("  - {signature}"),
        1..=MAX_SUMMARY => format!("  - {signature} // {summary}"),
        _ => {
            let head: String = summary.chars().take(MAX_SUMMARY - 1).collect();
            format!("  - {signature} // {head}...")
        }
    }
}

/// The servers take turns, each with its cheapest tool, until its next one no longer fits.
fn within_budget(namespaces: impl Iterator<Item = Vec<ListedTool>>) -> Vec<ListedTool> {
    let cheapest_first = |mut listings: Vec<ListedTool>| {
        listings.sort_by_key(|listing| listing.cost);
        listings.into_iter()
    };
    let mut turns: VecDeque<_> = namespaces.map(cheapest_first).collect();
    let (mut shown, mut spent) = (Vec::new(), 0);
    while let Some(mut listings) = turns.pop_front() {
        if let Some(listing) = listings.next().filter(|next| spent + next.cost <= BUDGET) {
            spent += listing.cost;
            shown.push(listing);
            turns.push_back(listings);
        }
    }
    shown
}
