//! From the tools that servers list to what the model gets, in Codex's order: filter, name, drop
//! what cannot be sent, then expose each namespace.
//!
//! [`names`] names the tools. [`schema`] and [`compact`] reduce their schemas, and [`typescript`]
//! renders those for a model that writes scripts. [`exposure`] picks the form in which a server's
//! tools are sent, and [`wire`] writes that text. This file puts the offer together.
//!
//! Codex's resource tools are not counted, because a session has them even without a server.

mod compact;
mod exposure;
mod names;
mod schema;
mod typescript;
mod wire;

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::definition::ResolvedServer;
use super::profile::NAME;
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::EntryId;
use crate::model::offer::filter::{Filter, NameList};
use crate::model::offer::listing::{self, Demands, LIST, OBJECT};
use crate::model::offer::{Connected, ExtraKind, Fate, Offer, Offered, Wire, tool_name};
use names::ToolName;
use wire::{Announcement, ToolDefinition};

pub use exposure::{DIRECT_ONLY, Exposure, ModelAbilities};
pub use names::namespace;

const MAX_TOOLS: usize = 2048;

const DEMANDS: Demands = Demands {
    input_schema: OBJECT,
    optional: &[("/outputSchema", OBJECT), ("/icons", LIST)],
    null_is_absent: true,
};

/// The settings of a session that act on tools.
#[derive(Default)]
pub struct ToolSettings {
    /// The servers that load.
    pub servers: HashMap<EntryId, ResolvedServer>,
    pub model: ModelAbilities,
}

/// A tool that passed its server's filters.
struct Candidate<'a> {
    /// Its index in [`Offer::tools`].
    index: usize,
    listed: &'a Value,
    name: ToolName,
}

/// The tools of one namespace, by name.
type Members<'a> = BTreeMap<&'a str, ToolDefinition<'a>>;

pub fn offer(settings: &ToolSettings, connected: &[Connected]) -> Offer {
    let server_at = |index: usize| settings.servers.get(&connected[index].entry?);
    let mut offer = Offer::default();
    let mut candidates = Vec::new();
    for (index, server) in connected.iter().enumerate() {
        candidates.extend(add_listed(&mut offer, index, server, server_at(index)));
    }
    names::make_unique(candidates.iter_mut().map(|candidate| &mut candidate.name).collect());

    let mut namespaces: BTreeMap<(&str, usize), Members> = BTreeMap::new();
    for candidate @ Candidate { index, name, .. } in &candidates {
        let tool = &mut offer.tools[*index];
        tool.exposed_as = name.exposed();
        tool.diagnostics.extend(name.change.clone());
        match define(tool, candidate, server_at(tool.server)) {
            Ok(definition) => {
                let members = namespaces.entry((&name.namespace, tool.server)).or_default();
                members.insert(&name.tool, definition);
            }
            Err(fate) => tool.fate = fate,
        }
    }

    let (model, mut announcements, mut scripted) = (&settings.model, Vec::new(), Vec::new());
    for ((namespace, server), members) in namespaces {
        let Connected { name: server_name, catalogue, .. } = connected[server];
        let instructions = catalogue.instructions.as_deref().map(str::trim);
        let instructions = instructions.filter(|text| !text.is_empty());
        let announcement = Announcement { server, server_name, namespace, instructions };
        let exposure = model.exposure(server_at(server), namespace);
        expose(&mut offer, &announcement, &members, &exposure, model.scripts);
        if model.scripts && !matches!(exposure, Exposure::Full) {
            scripted.extend(members.values().map(|member| member.index));
        }
        if matches!(exposure, Exposure::Deferred | Exposure::Hidden { announced: true, .. }) {
            announcements.push(announcement);
        }
    }
    wire::announce(&mut offer, &announcements);
    // Only a script joins namespace and tool into one identifier, so only there can two clash.
    offer.keep_one_per_name(scripted.into_iter());
    offer
}

/// Adds one server's tools to the offer, and returns those that may still reach the model.
fn add_listed<'a>(
    offer: &mut Offer,
    server: usize,
    connected: &Connected<'a>,
    configured: Option<&ResolvedServer>,
) -> Vec<Candidate<'a>> {
    let tools = &connected.catalogue.tools;
    let list = |key| NameList::of(&configured?.definition, key);
    let filter = Filter { keep: list("enabled_tools"), drop: list("disabled_tools") };
    offer.diagnostics.extend(filter.unmatched(connected));

    let loss = tools.iter().enumerate().find_map(|(position, tool)| list_loss(position, tool));
    let (mut candidates, mut first_named) = (Vec::new(), HashMap::new());
    for (position, listed) in tools.iter().enumerate() {
        let (own_name, index) = (tool_name(listed), offer.tools.len());
        let first = *first_named.entry(own_name).or_insert(index);
        let lost = (loss.clone().map(Fate::Dropped))
            .or_else(|| filter.hides(own_name).map(Fate::Filtered))
            .or((first != index).then_some(Fate::Replaced(first)));
        let name = ToolName::plain(connected.name, own_name);
        let exposed_as = name.exposed();
        candidates.extend(lost.is_none().then_some(Candidate { index, listed, name }));
        let fate = lost.unwrap_or(Fate::Sent(Wire::default()));
        offer.tools.push(Offered {
            pre_approved: configured.and_then(|server| approval(&server.definition, own_name)),
            diagnostics: list_loss(position, listed).into_iter().collect(),
            ..Offered::new(server, position, exposed_as, fate)
        });
    }
    candidates
}

/// Why the tool at `position` makes Codex discard its server's whole list, if it does.
fn list_loss(position: usize, tool: &Value) -> Option<Diagnostic> {
    if position == MAX_TOOLS {
        let message = format!("the server lists over {MAX_TOOLS} tools, so Codex takes none");
        let fix = "Have the server list fewer";
        return Some(Diagnostic::on_tool(Code::ListLost, "", message, fix));
    }
    Some(DEMANDS.first_mismatch(tool)?.loses_list(NAME))
}

fn approval(definition: &Node, tool: &str) -> Option<Diagnostic> {
    let own = definition.find(&["tools", tool, "approval_mode"]);
    let mode = own.or(definition.get("default_tools_approval_mode"))?;
    (mode.as_str() == Some("approve")).then(|| {
        let fix = "Set `approval_mode = \"prompt\"` under the server's `tools.NAME`";
        Diagnostic::explanation("its approval mode is `approve`").at(&mode.at).fix(fix)
    })
}

/// The tool as Codex holds it, or the fate of one that the model cannot get.
fn define<'a>(
    tool: &mut Offered,
    &Candidate { index, listed, ref name }: &'a Candidate,
    server: Option<&'a ResolvedServer>,
) -> Result<ToolDefinition<'a>, Fate> {
    if let Some(reason) = listing::kept_from_model(listed) {
        return Err(Fate::Filtered(reason));
    }
    let mut parameters = schema::lower(&listed["inputSchema"])
        .inspect_err(|fault| tool.diagnostics.push(fault.clone()))
        .map_err(Fate::Dropped)?;
    let limit =
        server.and_then(|server| server.definition.get("tool_input_schema_max_bytes")?.as_number());
    let limit = limit.map_or(compact::DEFAULT_MAX_BYTES, |bytes| bytes as usize);
    tool.diagnostics.extend(compact::compact(&mut parameters, limit));
    let plugin = server.and_then(|server| Some(server.plugin.as_ref()?.label.as_str()));
    Ok(ToolDefinition { index, name, listed, parameters, plugin })
}

/// Sets the fate of one namespace's tools, and adds the text around them.
fn expose(
    offer: &mut Offer,
    announcement: &Announcement,
    members: &Members,
    exposure: &Exposure,
    scripts: bool,
) {
    let &Announcement { server, namespace, instructions, .. } = announcement;
    let deferred = |definition| Fate::Deferred { announcement: Wire::default(), definition };
    for (position, tool) in members.values().enumerate() {
        let is_last = position + 1 == members.len();
        offer.tools[tool.index].fate = match exposure {
            Exposure::Full | Exposure::FullWithTypeScript => {
                Fate::Sent(tool.function(exposure, is_last))
            }
            Exposure::TypeScript => Fate::Sent(tool.section()),
            Exposure::Deferred if scripts => deferred(tool.looked_up(instructions)),
            Exposure::Deferred => deferred(tool.function(exposure, is_last)),
            Exposure::Hidden { reason, .. } => Fate::Filtered(reason.clone()),
        };
    }
    let (kind, wire) = match (exposure, instructions) {
        (Exposure::Full | Exposure::FullWithTypeScript, _) => {
            (ExtraKind::Definitions, wire::namespace(namespace, instructions))
        }
        (Exposure::TypeScript, Some(text)) => {
            (ExtraKind::Definitions, wire::heading(namespace, text))
        }
        (Exposure::Deferred, _) if !scripts => {
            (ExtraKind::OnDemand, wire::namespace(namespace, instructions))
        }
        _ => return,
    };
    offer.add_extra(Some(server), kind, wire);
}
