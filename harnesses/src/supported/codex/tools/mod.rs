//! From the tools that servers list to what the model gets, in Codex's order: filter, name, drop
//! what cannot be sent, then expose each namespace.
//!
//! Codex's resource tools are no extra here: a session has them even without a server.

mod announce;
mod compact;
mod exposure;
mod names;
mod schema;
mod typescript;
mod wire;

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::NAME;
use super::servers::Server;
use super::session::CodexSession;
use crate::document::{Code, Diagnostic, Node};
use crate::model::offer::filter::{Filter, NameList};
use crate::model::offer::listing::{self, Demands, LIST, OBJECT};
use crate::model::offer::{Connected, ExtraKind, Fate, Offer, Offered, Wire, tool_name};
use announce::Announcement;
pub use exposure::{DIRECT_ONLY, Exposure, Model};
use names::Name;
pub use names::namespace;
use wire::Definition;

const MAX_TOOLS: usize = 2048;

const DEMANDS: Demands = Demands {
    input_schema: OBJECT,
    optional: &[("/outputSchema", OBJECT), ("/icons", LIST)],
    null_is_absent: true,
};

/// A tool that passed its server's filters.
struct Candidate<'a> {
    /// In [`Offer::tools`].
    index: usize,
    server: usize,
    listed: &'a Value,
}

/// The tools of one namespace by name, each with its index in [`Offer::tools`].
type Members<'a> = BTreeMap<&'a str, (usize, Definition<'a>)>;

pub fn offer(session: &CodexSession, connected: &[Connected]) -> Offer {
    let server_at = |index: usize| session.server(&connected[index]);
    let mut offer = Offer::default();
    let mut candidates = Vec::new();
    for (index, server) in connected.iter().enumerate() {
        candidates.extend(add_listed(&mut offer, index, server, server_at(index)));
    }
    let originals = candidates.iter().map(|it| (connected[it.server].name, tool_name(it.listed)));
    let mut names = names::assign(&originals.collect::<Vec<_>>());
    for (candidate, name) in candidates.iter().zip(&mut names) {
        let tool = &mut offer.tools[candidate.index];
        tool.exposed_as = name.exposed();
        tool.diagnostics.extend(name.issue.take());
    }

    let mut namespaces: BTreeMap<(&str, usize), Members> = BTreeMap::new();
    for (&Candidate { index, server, listed }, name) in candidates.iter().zip(&names) {
        match define(&mut offer.tools[index], name, listed, server_at(server)) {
            Ok(definition) => {
                let members = namespaces.entry((&name.namespace, server)).or_default();
                members.insert(&name.tool, (index, definition));
            }
            Err(fate) => offer.tools[index].fate = fate,
        }
    }

    expose_all(&mut offer, session, connected, &namespaces);
    offer
}

/// `namespaces` are keyed by their name and their server.
fn expose_all(
    offer: &mut Offer,
    session: &CodexSession,
    connected: &[Connected],
    namespaces: &BTreeMap<(&str, usize), Members>,
) {
    let (mut announcements, mut scripted) = (Vec::new(), Vec::new());
    for ((namespace, server), members) in namespaces {
        let instructions = connected[*server].catalogue.instructions.as_deref();
        let instructions = instructions.map(str::trim).filter(|text| !text.is_empty());
        let group = Announcement {
            server: *server,
            server_name: connected[*server].name,
            namespace,
            instructions,
        };
        let exposure = session.model.exposure(session.server(&connected[*server]), namespace);
        expose(offer, &group, members, &exposure, session.model.scripts);
        if session.model.scripts && !matches!(exposure, Exposure::Full) {
            scripted.extend(members.values().map(|(index, _)| *index));
        }
        if matches!(exposure, Exposure::Deferred | Exposure::Hidden { announced: true, .. }) {
            announcements.push(group);
        }
    }
    announce::add(offer, &announcements);
    // Only a script joins namespace and tool into one identifier.
    offer.keep_one_per_name(scripted.into_iter());
}

/// Adds one server's tools to the offer, and returns those whose fate is still open.
fn add_listed<'a>(
    offer: &mut Offer,
    server: usize,
    connected: &Connected<'a>,
    settings: Option<&Server>,
) -> Vec<Candidate<'a>> {
    let tools = &connected.catalogue.tools;
    let list = |key| NameList::of(&settings?.definition, key);
    let filter = Filter { keep: list("enabled_tools"), drop: list("disabled_tools") };
    offer.diagnostics.extend(filter.unmatched(connected));

    let fatal: Vec<_> = tools.iter().enumerate().map(|(at, it)| fatal_issue(at, it)).collect();
    let loss = fatal.iter().flatten().next().map(|issue| issue.clone());
    let (mut candidates, mut first_named) = (Vec::new(), HashMap::new());
    for (position, (listed, issue)) in tools.iter().zip(fatal).enumerate() {
        let (name, index) = (tool_name(listed), offer.tools.len());
        let first = *first_named.entry(name).or_insert(index);
        let sealed = (loss.clone().map(Fate::Dropped))
            .or_else(|| filter.hides(name).map(Fate::Filtered))
            .or((first != index).then_some(Fate::Replaced(first)));
        if sealed.is_none() {
            candidates.push(Candidate { index, server, listed });
        }
        let exposed_as = Name::plain(connected.name, name).exposed();
        let fate = sealed.unwrap_or(Fate::Sent(Wire::default()));
        offer.tools.push(Offered {
            pre_approved: settings.and_then(|it| approval(&it.definition, name)),
            diagnostics: issue.into_iter().collect(),
            ..Offered::new(server, position, exposed_as, fate)
        });
    }
    candidates
}

/// How the tool at `position` in a list makes Codex lose all of it.
fn fatal_issue(position: usize, tool: &Value) -> Option<Diagnostic> {
    if position == MAX_TOOLS {
        let message = format!("the server lists over {MAX_TOOLS} tools, so Codex takes none");
        return Some(Diagnostic::on_tool(
            Code::ListLost,
            "",
            message,
            "Have the server list fewer",
        ));
    }
    Some(DEMANDS.first_misfit(tool)?.loses_list(NAME))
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
    name: &'a Name,
    listed: &'a Value,
    server: Option<&'a Server>,
) -> Result<Definition<'a>, Fate> {
    if let Some(reason) = listing::kept_from_model(listed) {
        return Err(Fate::Filtered(reason));
    }
    let mut parameters = schema::lower(&listed["inputSchema"]).map_err(|issue| {
        let fate = Fate::Dropped(issue.clone());
        tool.diagnostics.push(issue);
        fate
    })?;
    let limit = server.and_then(|it| it.definition.get("tool_input_schema_max_bytes")?.as_number());
    let limit = limit.map_or(compact::DEFAULT_MAX_BYTES, |bytes| bytes as usize);
    tool.diagnostics.extend(compact::compact(&mut parameters, limit));
    let plugin = server.and_then(|it| Some(it.plugin.as_ref()?.label.as_str()));
    Ok(Definition { name, listed, parameters, plugin })
}

/// Settles the fate of one namespace's tools, and adds the text around them.
fn expose(
    offer: &mut Offer,
    group: &Announcement,
    members: &Members,
    exposure: &Exposure,
    scripts: bool,
) {
    let &Announcement { server, namespace, instructions, .. } = group;
    let deferred = |definition| Fate::Deferred { announcement: Wire::default(), definition };
    for (position, (index, tool)) in members.values().enumerate() {
        let is_last = position + 1 == members.len();
        offer.tools[*index].fate = match exposure {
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
