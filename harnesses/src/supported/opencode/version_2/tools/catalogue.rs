//! The catalogue of code mode, which lists as many signatures as its budget allows.
//!
//! OpenCode's own tools are in it with or without servers. They take part of the budget, but are not
//! counted as a cost, nor as a saving when a server's tools push them out.

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value, json};

use super::signature;
use crate::model::offer::{Connected, Fate, Offer, Wire, tool_description, tool_name};
use crate::reading::javascript;
use crate::supported::opencode::tools::permissions::Permissions;
use crate::supported::opencode::tools::signature::path;
use crate::supported::opencode::tools::wire::sanitized;

/// What headings and signatures together may take, in units of four characters.
const BUDGET: usize = 2000;
/// The tokens of the passage on how to search, which comes with a partial catalogue.
const SEARCH_TOKENS: usize = 183;
const MAX_SUMMARY: usize = 120;

const BUILTIN_NAMESPACE: &str = "opencode";
/// The characters that the description of that namespace adds to its heading.
const BUILTIN_DESCRIPTION_LENGTH: usize = 143;

struct BuiltinTool {
    /// The name by which permission rules know it.
    action: &'static str,
    /// The characters of its listing, as measured.
    length: usize,
    is_always_shown: bool,
}

const BUILTIN_TOOLS: [BuiltinTool; 8] = [
    BuiltinTool { action: "opencode_list_mcp_resources", length: 560, is_always_shown: false },
    BuiltinTool { action: "opencode_models", length: 1982, is_always_shown: false },
    BuiltinTool { action: "opencode_read_mcp_resource", length: 607, is_always_shown: false },
    BuiltinTool { action: "opencode_session_move", length: 452, is_always_shown: true },
    BuiltinTool { action: "opencode_session_rename", length: 376, is_always_shown: false },
    BuiltinTool { action: "opencode_worktree_create", length: 141, is_always_shown: true },
    BuiltinTool { action: "opencode_worktree_list", length: 161, is_always_shown: true },
    BuiltinTool { action: "edit", length: 416, is_always_shown: true },
];

struct Listing {
    name: String,
    cost: usize,
    is_shown: bool,
    /// An index into the offer's tools, and the text. `None` for a built-in tool.
    line: Option<(usize, String)>,
}

#[derive(Default)]
struct Namespace {
    /// The first connected server that has tools in it.
    server: Option<usize>,
    listings: Vec<Listing>,
}

/// Gives each deferred tool its definition, and those that the catalogue shows their listing.
pub fn list(offer: &mut Offer, servers: &[Connected], rules: &Permissions) {
    let mut namespaces = define_tools(offer, servers);
    if namespaces.is_empty() {
        return;
    }
    for tool in BUILTIN_TOOLS.iter().filter(|tool| !rules.hides(tool.action)) {
        let (name, cost) = (tool.action.to_owned(), cost_of(tool.length));
        let listing = Listing { name, cost, is_shown: tool.is_always_shown, line: None };
        namespaces.entry(BUILTIN_NAMESPACE.into()).or_default().listings.push(listing);
    }
    choose(&mut namespaces);
    let mut is_partial = false;
    for (name, Namespace { server, listings }) in namespaces {
        let shown = listings.iter().filter(|listing| listing.is_shown).count();
        is_partial |= shown < listings.len();
        // A namespace with built-in tools has its heading in any case.
        if listings.iter().all(|listing| listing.line.is_some()) {
            offer.add_up_front(server, Wire::text(heading(&name, listings.len(), shown) + "\n"));
        }
        let shown = listings.into_iter().filter(|listing| listing.is_shown);
        for (index, line) in shown.filter_map(|listing| listing.line) {
            if let Fate::Deferred { announcement, .. } = &mut offer.tools[index].fate {
                *announcement = Wire::text(line + "\n");
            }
        }
    }
    if is_partial {
        offer.add_up_front(None, Wire::fixed(SEARCH_TOKENS));
    }
}

/// Sets what a search returns for each deferred tool, and returns their listings by namespace.
fn define_tools(offer: &mut Offer, servers: &[Connected]) -> BTreeMap<String, Namespace> {
    let mut namespaces: BTreeMap<String, Namespace> = BTreeMap::new();
    for (index, offered) in offer.tools.iter_mut().enumerate() {
        let server = &servers[offered.server];
        let tool = server.tool(offered);
        let Fate::Deferred { definition, .. } = &mut offered.fate else { continue };
        let (prefix, name) = (sanitized(server.name), sanitized(tool_name(tool)));
        let path = path(&prefix, &name);
        let signature = signature::of(&path, tool);
        let line = list_line(&signature, tool);
        let description = tool_description(tool);
        *definition =
            Wire::json(&json!({"path": path, "description": description, "signature": signature}));
        let namespace = namespaces.entry(prefix).or_default();
        namespace.server.get_or_insert(offered.server);
        let cost = cost_of(javascript::length(&line));
        namespace.listings.push(Listing { name, cost, is_shown: false, line: Some((index, line)) });
    }
    namespaces
}

fn list_line(signature: &str, tool: &Value) -> String {
    let summary = tool_description(tool).split('\n').next().unwrap_or_default().trim();
    match javascript::length(summary) {
        0 => format!("  - {signature}"),
        1..=MAX_SUMMARY => format!("  - {signature} // {summary}"),
        _ => {
            let head: Vec<u16> = summary.encode_utf16().take(MAX_SUMMARY - 3).collect();
            format!("  - {signature} // {}...", String::from_utf16_lossy(&head))
        }
    }
}

fn heading(name: &str, tools: usize, shown: usize) -> String {
    let noun = if tools == 1 { "tool" } else { "tools" };
    match shown {
        _ if shown == tools => format!("- {name} ({tools} {noun})"),
        0 => format!("- {name} ({tools} {noun}, none shown)"),
        _ => format!("- {name} ({tools} {noun}, {shown} shown)"),
    }
}

fn cost_of(length: usize) -> usize {
    (length + 2) / 4
}

/// The namespaces take turns, each with its cheapest tool, until its next one no longer fits.
fn choose(namespaces: &mut BTreeMap<String, Namespace>) {
    let (mut spent, mut turns) = (0, VecDeque::new());
    for (name, Namespace { listings, .. }) in namespaces {
        let description = if name == BUILTIN_NAMESPACE { BUILTIN_DESCRIPTION_LENGTH } else { 0 };
        spent += cost_of(heading(name, listings.len(), 0).len() + description);
        spent += listings
            .iter()
            .filter(|listing| listing.is_shown)
            .map(|listing| listing.cost)
            .sum::<usize>();
        listings.sort_by(|one, other| (one.cost, &one.name).cmp(&(other.cost, &other.name)));
        turns.push_back(listings.iter_mut().filter(|listing| !listing.is_shown));
    }
    while let Some(mut listings) = turns.pop_front() {
        if let Some(listing) = listings.next().filter(|next| spent + next.cost <= BUDGET) {
            spent += listing.cost;
            listing.is_shown = true;
            turns.push_back(listings);
        }
    }
}
