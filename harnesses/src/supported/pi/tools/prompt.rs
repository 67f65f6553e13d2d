//! What servers add to each request beside their tools: the lookups, the tools for resources, and
//! two lists of servers in the system prompt.
//!
//! The constants named `_TOKENS` are the measured tokens of Pi's own wording.

use super::exposure::Exposure;
use super::lookups::{Active, Switch};
use crate::model::offer::{Offer, Wire};
use crate::reading::javascript;

/// Each lookup's tool, with its lines in the system prompt.
const CODE_MODE_TOKENS: usize = 422;
const TOOL_SEARCH_TOKENS: usize = 160;
/// The same for code mode when it takes over Pi's usual tools, less what that saves.
const ONLY_CODE_MODE_TOKENS: usize = 328;
/// What code mode adds to the descriptions of Pi's own `read` and `bash`.
const READ_NOTE_TOKENS: usize = 35;
const BASH_NOTE_TOKENS: usize = 33;

/// The three tools for resources: sent as tools, sent with code mode's notes, and declared in code
/// mode. They cost nothing up front unless a direct server has resources.
const RESOURCES_SENT_TOKENS: usize = 374;
const RESOURCES_NOTED_TOKENS: usize = 456;
const RESOURCES_DECLARED_TOKENS: usize = 570;

/// The tags around code mode's section, and the heading of its list.
const CODE_MODE_TAGS_TOKENS: usize = 9;
const CODE_MODE_HEADING_TOKENS: usize = 23;
/// The tags and heading of the other list, and the sentence for each lookup that it names.
const SERVERS_HEADING_TOKENS: usize = 21;
const LOOKUP_SENTENCE_TOKENS: usize = 14;
/// The characters of that heading with one such sentence.
const SERVERS_HEADING_LENGTH: usize = 108;

/// In characters. The summaries of a list shrink evenly until it fits.
const MAX_LIST_LENGTH: usize = 4096;
const MAX_SUMMARY_LENGTH: usize = 250;

/// How a server appears in the system prompt.
pub struct Listed {
    /// Its index among the connected servers.
    pub index: Option<usize>,
    pub namespace: String,
    pub summary: String,
    /// Whether it is in code mode's list.
    pub in_code_mode: bool,
    /// The lookup that the other list names for it, if it is in that list.
    pub lookup: Option<Exposure>,
}

/// The first line that is no heading, of the description or else of the instructions.
pub fn summary(description: Option<&str>, instructions: Option<&str>) -> String {
    let mut texts = [description, instructions].into_iter().flatten().map(str::trim);
    let text = texts.find(|text| !text.is_empty()).unwrap_or_default();
    let lines = || text.lines().map(str::trim);
    let line = lines().find(|line| !line.is_empty() && !line.ends_with(':')).or(lines().next());
    shortened(line.unwrap_or_default(), MAX_SUMMARY_LENGTH)
}

/// `sends_resources` is whether a server with resources has the exposure `direct`.
pub fn add(active: &Active, servers: &[Listed], sends_resources: bool, offer: &mut Offer) {
    let scripted: Vec<&Listed> = servers.iter().filter(|server| server.in_code_mode).collect();
    let others: Vec<&Listed> = servers.iter().filter(|server| server.lookup.is_some()).collect();
    let has_section_anyway = active.declares_all() && active.settings.code_mode == Switch::On;
    let has_section = !scripted.is_empty() || active.declares_all();
    let names = |lookup| others.iter().any(|server| server.lookup == Some(lookup));
    let parts = [
        (has_section && !has_section_anyway, CODE_MODE_TAGS_TOKENS),
        (!scripted.is_empty(), CODE_MODE_HEADING_TOKENS),
        (sends_resources, direct_resources_tokens(active)),
        (!others.is_empty(), SERVERS_HEADING_TOKENS),
        (names(Exposure::CodeMode), LOOKUP_SENTENCE_TOKENS),
        (names(Exposure::Deferred), LOOKUP_SENTENCE_TOKENS),
    ];
    offer.add_up_front(None, Wire::fixed(lookup_tokens(active) + sum_present(&parts)));
    add_list(offer, &scripted, 0, |server| {
        let words: Vec<&str> = server.summary.split_whitespace().collect();
        (format!("- {}", server.namespace), words.join(" "))
    });
    add_list(offer, &others, SERVERS_HEADING_LENGTH, |server| {
        let tool =
            if server.lookup == Some(Exposure::Deferred) { "tool_search" } else { "codemode" };
        (format!("- {} ({tool})", server.namespace), server.summary.clone())
    });
}

/// The cost of the lookups that are on only because of servers.
fn lookup_tokens(active: &Active) -> usize {
    let settings = active.settings;
    let code_mode = active.code_mode && settings.code_mode == Switch::Automatic;
    let adds_notes = code_mode && !settings.only_code_mode;
    sum_present(&[
        (adds_notes, CODE_MODE_TOKENS),
        (code_mode && settings.only_code_mode, ONLY_CODE_MODE_TOKENS),
        (adds_notes && settings.has_read, READ_NOTE_TOKENS),
        (adds_notes && settings.has_bash, BASH_NOTE_TOKENS),
        (active.tool_search && settings.tool_search == Switch::Automatic, TOOL_SEARCH_TOKENS),
    ])
}

fn direct_resources_tokens(active: &Active) -> usize {
    if active.declares_all() {
        RESOURCES_DECLARED_TOKENS
    } else if active.code_mode {
        RESOURCES_NOTED_TOKENS
    } else {
        RESOURCES_SENT_TOKENS
    }
}

fn sum_present(parts: &[(bool, usize)]) -> usize {
    parts.iter().filter(|(is_present, _)| *is_present).map(|(_, tokens)| tokens).sum()
}

/// Adds a line for each server. `line` gives its start and its summary, and `taken` the characters
/// of the list that are not in those lines.
fn add_list(
    offer: &mut Offer,
    servers: &[&Listed],
    taken: usize,
    line: impl Fn(&Listed) -> (String, String),
) {
    let lines: Vec<(String, String)> = servers.iter().map(|server| line(server)).collect();
    let starts: usize = lines.iter().map(|(start, _)| start.len() + "\n".len()).sum();
    let share = MAX_LIST_LENGTH.saturating_sub(taken + starts) / lines.len().max(1);
    for (server, (start, summary)) in servers.iter().zip(lines) {
        let summary = shortened(&summary, share.saturating_sub(": ".len()));
        let separator = if summary.is_empty() { "" } else { ": " };
        offer.add_up_front(server.index, Wire::text(format!("{start}{separator}{summary}\n")));
    }
}

fn shortened(text: &str, limit: usize) -> String {
    if javascript::length(text) <= limit {
        return text.to_owned();
    }
    let mut length = 0;
    let fits = |character: &char| {
        length += character.len_utf16();
        length < limit
    };
    let start: String = text.chars().take_while(fits).collect();
    if start.is_empty() { start } else { format!("{}…", start.trim_end()) }
}
