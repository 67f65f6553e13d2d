//! From the tools that servers list to what the model gets.

pub(crate) mod filter;
pub(crate) mod json_schema;
pub(crate) mod listing;
pub mod metaschema;
pub mod parameter_headers;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::EntryId;
use crate::document::Diagnostic;

/// What a server listed, already masked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// As sent, in order, malformed ones included.
    pub tools: Vec<Value>,
    /// How many of them came on the first page.
    pub first_page: usize,
    pub instructions: Option<String>,
    pub offers_resources: bool,
    /// Whether `x-mcp-header` applies, as it does over HTTP in the protocol of 2026-07-28.
    pub has_parameter_headers: bool,
}

/// A server that has listed its tools.
pub struct Connected<'a> {
    /// `None` for a server that no config holds, as in [`default_session`](crate::Harness::default_session).
    pub entry: Option<EntryId>,
    /// The entry's name, masked. Exposed names are built from this one.
    pub name: &'a str,
    pub catalogue: &'a Catalogue,
}

/// All that a harness gives the model of its servers' tools.
#[derive(Default)]
pub struct Offer {
    /// One for each listed tool.
    pub tools: Vec<Offered>,
    pub extras: Vec<Extra>,
    /// Limits that the session as a whole passes, and filters that match nothing.
    pub diagnostics: Vec<Diagnostic>,
}

/// One listed tool, and what the harness does with it.
pub struct Offered {
    /// Indexes into the connected servers, and into that server's tools.
    pub server: usize,
    pub tool: usize,
    pub exposed_as: String,
    pub fate: Fate,
    /// Set if the tool runs without asking.
    pub pre_approved: Option<Diagnostic>,
    /// What the harness or its provider does to the tool against its author's intent.
    pub diagnostics: Vec<Diagnostic>,
}

pub enum Fate {
    /// In full, with every request.
    Sent(Wire),
    /// Only `announcement` is in every request; the model looks `definition` up.
    Deferred { announcement: Wire, definition: Wire },
    /// Hidden by a setting.
    Filtered(Diagnostic),
    /// Lost to a fault of its own or of a sibling.
    Dropped(Diagnostic),
    /// Lost to another tool with the same exposed name, given by its index in [`Offer::tools`].
    Replaced(usize),
}

/// Text that the model reads, for counting.
#[derive(Clone, Debug, Default)]
pub struct Wire {
    pub text: String,
    /// o200k_base tokens, as measured, of the harness's own fixed wording that `text` leaves out.
    pub fixed_tokens: usize,
}

/// Text that belongs to no single tool.
pub struct Extra {
    /// The connected server that causes it, if one does.
    pub server: Option<usize>,
    pub kind: ExtraKind,
    pub wire: Wire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtraKind {
    /// Part of the definitions sent in full, such as a namespace around them.
    Definitions,
    /// Otherwise in every request: instructions, built-in tools that servers bring with them.
    UpFront,
    /// Added only when deferred tools are loaded.
    OnDemand,
}

impl Offered {
    /// Every text that is counted for it.
    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        let wires = match &self.fate {
            Fate::Deferred { announcement, definition } => [Some(announcement), Some(definition)],
            _ => [self.definition(), None],
        };
        wires.into_iter().flatten()
    }

    pub fn new(server: usize, tool: usize, exposed_as: String, fate: Fate) -> Self {
        Self { server, tool, exposed_as, fate, pre_approved: None, diagnostics: Vec::new() }
    }

    /// Lets the model look up a tool that would be sent in full.
    pub(crate) fn defer(&mut self, announcement: String) {
        if let Fate::Sent(definition) = &mut self.fate {
            let definition = std::mem::take(definition);
            self.fate = Fate::Deferred { announcement: Wire::text(announcement), definition };
        }
    }

    pub fn reaches_model(&self) -> bool {
        self.definition().is_some()
    }

    /// The definition as the model gets it, up front or on demand.
    pub fn definition(&self) -> Option<&Wire> {
        match &self.fate {
            Fate::Sent(definition) | Fate::Deferred { definition, .. } => Some(definition),
            Fate::Filtered(_) | Fate::Dropped(_) | Fate::Replaced(_) => None,
        }
    }
}

impl Offer {
    /// Every text that is counted for `server`, and those that belong to no server.
    pub fn wires_of(&self, server: usize) -> impl Iterator<Item = &Wire> {
        let tools = self.tools.iter().filter(move |tool| tool.server == server);
        let extras =
            self.extras.iter().filter(move |extra| extra.server.is_none_or(|own| own == server));
        tools.flat_map(Offered::wires).chain(extras.map(|extra| &extra.wire))
    }

    pub(crate) fn add_extra(&mut self, server: Option<usize>, kind: ExtraKind, wire: Wire) {
        self.extras.push(Extra { server, kind, wire });
    }

    pub(crate) fn add_up_front(&mut self, server: Option<usize>, wire: Wire) {
        self.add_extra(server, ExtraKind::UpFront, wire);
    }

    /// Of the tools that share an exposed name, keeps the one whose index is first in `order`.
    pub(crate) fn keep_one_per_name(&mut self, order: impl Iterator<Item = usize>) {
        let mut keepers = std::collections::HashMap::new();
        for index in order {
            let Some(tool) = self.tools.get_mut(index).filter(|tool| tool.reaches_model()) else {
                continue;
            };
            let keeper = *keepers.entry(tool.exposed_as.clone()).or_insert(index);
            if keeper != index {
                tool.fate = Fate::Replaced(keeper);
            }
        }
    }
}

impl Wire {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), fixed_tokens: 0 }
    }

    /// Nothing but the harness's own wording.
    pub(crate) fn fixed(fixed_tokens: usize) -> Self {
        Self { text: String::new(), fixed_tokens }
    }

    pub fn json(value: &Value) -> Self {
        Self::text(value.to_string())
    }

    pub fn plus(self, fixed_tokens: usize) -> Self {
        Self { fixed_tokens: self.fixed_tokens + fixed_tokens, ..self }
    }
}

impl<'a> Connected<'a> {
    pub(crate) fn tool(&self, offered: &Offered) -> &'a Value {
        &self.catalogue.tools[offered.tool]
    }
}

pub fn tool_name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

pub fn tool_description(tool: &Value) -> &str {
    tool["description"].as_str().unwrap_or_default()
}

/// `base` extended by one key, as a JSON pointer.
pub fn pointer(base: &str, key: &str) -> String {
    format!("{base}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Replaces each UTF-16 unit outside ASCII letters, digits and `allowed` by `_`, as a JavaScript
/// regular expression does.
pub fn mangle(name: &str, allowed: &str) -> String {
    let mut mangled = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_ascii_alphanumeric() || allowed.contains(character) {
            mangled.push(character);
        } else {
            mangled.extend(std::iter::repeat_n('_', character.len_utf16()));
        }
    }
    mangled
}
