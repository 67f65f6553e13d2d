//! What a described harness offers the model, and how to make it offer less.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::{Rules, ToolLimit};
use crate::document::{Code, Diagnostic};
use crate::harness::Session;
use crate::model::edit::{Edit, Edits, Trim, extended};
use crate::model::entry::{Entry, EntryId, Scope};
use crate::model::offer::filter::{Filter, NameList};
use crate::model::offer::{Connected, Fate, Offer, Offered, Wire, tool_description, tool_name};
use crate::reading::Reading;
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::{DROP_KEYS, Server};

pub struct DescribedSession {
    harness: &'static str,
    tool_limit: Option<ToolLimit>,
    rules: Box<dyn Rules>,
    entries: HashMap<EntryId, EntrySettings>,
}

/// What is still needed of a server once it is an entry.
struct EntrySettings {
    filter: Filter,
    /// The tools that run without asking.
    approved: Option<NameList>,
    format: &'static Format,
    table: &'static [&'static str],
}

impl DescribedSession {
    pub fn new(
        harness: &'static str,
        tool_limit: Option<ToolLimit>,
        rules: Box<dyn Rules>,
    ) -> Self {
        Self { harness, tool_limit, rules, entries: HashMap::new() }
    }

    /// `project` is the folder that the harness has open.
    pub fn add(&mut self, reading: &mut Reading, server: Server, project: &Path) {
        let (filter, approved) = (server.filter(), server.list("autoApprove"));
        let settings =
            EntrySettings { filter, approved, format: server.format, table: server.table };
        self.entries.insert(server.add(reading, project), settings);
    }

    fn offer_server(&self, index: usize, server: &Connected, offer: &mut Offer) {
        let settings = server.entry.and_then(|id| self.entries.get(&id));
        let filter = settings.map(|settings| &settings.filter);
        for (position, tool) in server.catalogue.tools.iter().enumerate() {
            let name = tool_name(tool);
            let exposed_as = self.rules.exposed_name(server.name, name);
            let hidden = filter.and_then(|filter| filter.hides(name));
            let fate = match hidden.or_else(|| self.rules.hides(server.name, name)) {
                Some(reason) => Fate::Filtered(reason),
                None if name.is_empty() => Fate::Dropped(Diagnostic::nameless(self.harness)),
                None => Fate::Sent(self.rules.definition(&exposed_as, tool)),
            };
            let approved = settings.and_then(|settings| settings.approved.as_ref()?.lists(name));
            let pre_approved = approved.or_else(|| self.rules.approves(server.name, name));
            let offered = Offered::new(index, position, exposed_as, fate);
            offer.tools.push(Offered { pre_approved, ..offered });
        }
        offer.diagnostics.extend(filter.into_iter().flat_map(|filter| filter.unmatched(server)));
    }

    fn apply_limit(&self, limit: ToolLimit, offer: &mut Offer) {
        let (ToolLimit::InAll(most) | ToolLimit::RefusesServer(most)) = limit;
        let count = |tools: &[Offered]| tools.iter().filter(|tool| tool.reaches_model()).count();
        let (harness, total) = (self.harness, count(&offer.tools));
        let Some(excess) = total.checked_sub(most).filter(|excess| *excess > 0) else { return };
        let clause = format!("{harness} takes at most {most} tools, and is offered {total}");
        let reason =
            Diagnostic::explanation(clause).fix(format!("Switch off {excess} of them or more"));
        if let ToolLimit::RefusesServer(_) = limit {
            let mut taken = 0;
            for tools in offer.tools.chunk_by_mut(|a, b| a.server == b.server) {
                if taken + count(tools) <= most {
                    taken += count(tools);
                    continue;
                }
                for tool in tools.iter_mut().filter(|tool| tool.reaches_model()) {
                    tool.fate = Fate::Dropped(reason.clone());
                }
            }
        }
        offer.diagnostics.push(reason.code(Code::TooManyTools));
    }

    /// Sets the first of `choices` whose key the entry's format has, and returns whether it did.
    /// An administrator's or a plugin's file is never edited.
    fn set_in_entry(
        &self,
        id: EntryId,
        entry: &Entry,
        choices: &[(&str, Value)],
        edits: &mut Edits,
    ) -> bool {
        let editable = !matches!(entry.scope, Scope::Managed | Scope::Plugin);
        let Some(settings) = self.entries.get(&id).filter(|_| editable) else { return false };
        let choice = choices.iter().find(|(key, _)| settings.format.keys.contains(key));
        let Some((key, value)) = choice else { return false };
        edits.set(&*entry.at.path, &[settings.table, &[&entry.name, key]].concat(), value.clone());
        true
    }

    fn switch_off(&self, servers: &[(EntryId, &Entry)], edits: &mut Edits) {
        let names: Vec<&str> = servers.iter().map(|(_, entry)| entry.name.as_str()).collect();
        if names.is_empty() || self.rules.switch_off(&names, edits) {
            return;
        }
        let switches = [("disabled", true.into()), ("enabled", false.into())];
        for (id, entry) in servers {
            if !self.set_in_entry(*id, entry, &switches, edits) {
                let (harness, name) = (self.harness, &entry.name);
                edits.step(format!(
                    "Switch `{name}` off in {harness}'s MCP settings, or remove its entry"
                ));
            }
        }
    }

    fn hide(&self, entries: &[Entry], trim: &Trim, edits: &mut Edits) {
        if trim.hide.is_empty() || self.rules.hide(entries, trim, edits) {
            return;
        }
        for (id, names) in trim.names_by_entry() {
            let Some(entry) = entries.get(id) else { continue };
            let present = self.entries.get(&id).and_then(|settings| settings.filter.drop.as_ref());
            let present = present.into_iter().flat_map(NameList::names);
            let Some(list) = extended(present, names.clone()) else { continue };
            if !self.set_in_entry(id, entry, &DROP_KEYS.map(|key| (key, list.clone())), edits) {
                let (harness, server, names) = (self.harness, &entry.name, names.join("`, `"));
                edits.step(format!(
                    "In {harness}'s MCP settings, open `{server}` and switch off `{names}`"
                ));
            }
        }
    }
}

impl Session for DescribedSession {
    fn model(&self) -> Option<&str> {
        self.rules.model()
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        let mut offer = Offer::default();
        for (index, server) in servers.iter().enumerate() {
            self.offer_server(index, server, &mut offer);
        }
        self.rules.finish(servers, &mut offer);
        if let Some(limit) = self.tool_limit {
            self.apply_limit(limit, &mut offer);
        }
        offer
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let mut edits = Edits::default();
        self.switch_off(&Vec::from_iter(trim.servers(entries)), &mut edits);
        self.hide(entries, trim, &mut edits);
        edits.finish()
    }
}

/// The least that any model API is sent of a tool.
pub fn definition(exposed_as: &str, tool: &Value) -> Wire {
    Wire::json(&json!({
        "name": exposed_as,
        "description": tool_description(tool),
        "input_schema": tool["inputSchema"],
    }))
}
