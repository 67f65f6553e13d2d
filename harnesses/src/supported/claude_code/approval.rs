//! The user's approval or rejection of each server that a project brings.

use std::collections::HashMap;

use super::config::StartupConfig;
use super::settings::{Layer, SkippedLayer};
use crate::document::{Code, Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::{Entry, Scope, State};

pub const REJECTED: &str = "disabledMcpjsonServers";
const APPROVED: &str = "enabledMcpjsonServers";
const LOCAL_FILE: &str = ".claude/settings.local.json";
const APPROVE_ALL: &str = "enableAllProjectMcpServers";

pub struct Approvals<'c> {
    config: &'c StartupConfig,
    rejected: HashMap<&'c str, &'c Node>,
    approved: HashMap<&'c str, &'c Node>,
    approve_all: Option<&'c Node>,
    accept_prompts: bool,
    /// Why an approval does not count, by server name. `None` is the approval of all servers.
    ignored: HashMap<Option<&'c str>, Diagnostic>,
}

impl<'c> Approvals<'c> {
    pub fn new(host: &Host, config: &'c StartupConfig) -> Self {
        let settings = &config.settings;
        let counts = |(layer, _): &(&Layer, &Node)| may_approve(config, layer);
        let named = |(_, item): (&Layer, &'c Node)| Some((item.as_str()?, item));
        Self {
            config,
            rejected: settings.items(&[REJECTED]).filter_map(named).collect(),
            approved: settings.items(&[APPROVED]).filter(counts).filter_map(named).collect(),
            approve_all: settings.values(&[APPROVE_ALL]).rfind(counts).map(|(_, flag)| flag),
            accept_prompts: host.accept_prompts,
            ignored: ignored_approvals(config),
        }
    }

    pub fn apply(&self, entry: &mut Entry) {
        let name = entry.name.as_str();
        if let Some(item) = self.rejected.get(name) {
            let fix = format!("Move the name from `{REJECTED}` to `{APPROVED}`");
            let reason = Diagnostic::listed(REJECTED, &item.at).fix(fix);
            return entry.stop_loading(State::Disabled.because(reason));
        }
        let all = self.approve_all.and_then(Node::as_bool) == Some(true);
        if all || self.accept_prompts || self.approved.contains_key(name) {
            return;
        }
        let StartupConfig { state, settings, .. } = self.config;
        let unknown = state.unreadable.clone().or_else(|| settings.unreadable.clone());
        entry.stop_loading(
            unknown.unwrap_or_else(|| State::Pending.because(self.why_pending(name))),
        );
    }

    fn why_pending(&self, name: &str) -> Diagnostic {
        if let Some(reason) = self.ignored.get(&Some(name)).or(self.ignored.get(&None)) {
            return reason.clone();
        }
        let at = self.approve_all.map(|flag| flag.at.clone()).unwrap_or_default();
        Diagnostic::explanation("not yet approved for this project").at(&at).fix(format!(
            "Approve it when `claude` asks, or add the name to `{APPROVED}` in {LOCAL_FILE}"
        ))
    }
}

fn ignored_approvals(config: &StartupConfig) -> HashMap<Option<&str>, Diagnostic> {
    let mut ignored = HashMap::new();
    for SkippedLayer { layer, reason } in &config.settings.skipped {
        let message = format!("its approval is lost: {}", reason.message);
        let lost = Diagnostic { message, ..reason.clone() };
        ignored.extend(approvals_in(layer).map(|(name, _)| (name, lost.clone())));
    }
    let untrusted = config.settings.layers.iter().filter(|layer| !may_approve(config, layer));
    for (name, approval) in untrusted.flat_map(approvals_in) {
        let text = "its approval does not count until this very project is trusted";
        let fix = format!("Add the name to `{APPROVED}` in ~/.claude/settings.json");
        ignored.insert(name, Diagnostic::new(Code::AwaitsTrust, &approval.at, text, fix));
    }
    ignored
}

/// Under inherited trust, only the user's and an administrator's approvals count.
fn may_approve(config: &StartupConfig, layer: &Layer) -> bool {
    !config.trust.is_inherited() || matches!(layer.scope, Scope::User | Scope::Managed)
}

/// The approvals of a layer, by server name. `None` is the approval of all servers.
fn approvals_in(layer: &Layer) -> impl Iterator<Item = (Option<&str>, &Node)> {
    let items = layer.root.items_of(APPROVED);
    let for_all = layer.root.switch(APPROVE_ALL, true);
    let by_name = items.filter_map(|item| Some((Some(item.as_str()?), item)));
    by_name.chain(for_all.map(|flag| (None, flag)))
}
