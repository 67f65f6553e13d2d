//! The user's yes or no to each server that a project brings.

use std::collections::HashMap;

use super::read::Config;
use super::settings::Layer;
use crate::document::{Diagnostic, Node};
use crate::host::Host;
use crate::model::entry::{Entry, Scope, State};

pub const REJECTED: &str = "disabledMcpjsonServers";
const APPROVED: &str = "enabledMcpjsonServers";
const LOCAL_FILE: &str = ".claude/settings.local.json";
const APPROVE_ALL: &str = "enableAllProjectMcpServers";

pub struct Approvals<'c> {
    config: &'c Config,
    rejected: HashMap<&'c str, &'c Node>,
    approved: HashMap<&'c str, &'c Node>,
    approve_all: Option<&'c Node>,
    accept_prompts: bool,
    /// The approvals that do not count, by name or for all (`None`), each with the cause.
    void: HashMap<Option<&'c str>, Diagnostic>,
}

impl<'c> Approvals<'c> {
    pub fn new(host: &Host, config: &'c Config) -> Self {
        let settings = &config.settings;
        let counts = |(layer, _): &(&Layer, &Node)| may_approve(config, layer);
        let named = |(_, item): (&Layer, &'c Node)| Some((item.as_str()?, item));
        let approve_all = settings.values(&[APPROVE_ALL]).rfind(counts);
        Self {
            config,
            rejected: settings.items(&[REJECTED]).filter_map(named).collect(),
            approved: settings.items(&[APPROVED]).filter(counts).filter_map(named).collect(),
            approve_all: approve_all.map(|(_, flag)| flag),
            accept_prompts: host.accept_prompts,
            void: void_approvals(config),
        }
    }

    pub fn apply(&self, entry: &mut Entry) {
        let name = entry.name.as_str();
        if let Some(item) = self.rejected.get(name) {
            let fix = format!("Move the name from `{REJECTED}` to `{APPROVED}`");
            return entry
                .halt(State::Disabled.because(Diagnostic::listed(REJECTED, &item.at).fix(fix)));
        }
        let all = self.approve_all.and_then(Node::as_bool) == Some(true);
        if all || self.accept_prompts || self.approved.contains_key(name) {
            return;
        }
        let Config { state, settings, .. } = self.config;
        let doubt = state.unreadable.clone().or_else(|| settings.unreadable.clone());
        entry.halt(doubt.unwrap_or_else(|| State::Pending.because(self.why_pending(name))));
    }

    fn why_pending(&self, name: &str) -> Diagnostic {
        if let Some(reason) = self.void.get(&Some(name)).or(self.void.get(&None)) {
            return reason.clone();
        }
        let mut reason = Diagnostic::explanation("not yet approved for this project").fix(format!(
            "Approve it when `claude` asks, or add the name to `{APPROVED}` in {LOCAL_FILE}"
        ));
        reason.at = self.approve_all.map(|flag| flag.at.clone()).unwrap_or_default();
        reason
    }
}

fn void_approvals(config: &Config) -> HashMap<Option<&str>, Diagnostic> {
    let mut void = HashMap::new();
    for (layer, fault) in &config.settings.skipped {
        let lost = Diagnostic {
            message: format!("its approval is lost: {}", fault.message),
            ..fault.clone()
        };
        void.extend(approvals_in(layer).map(|(name, _)| (name, lost.clone())));
    }
    let untrusted = config.settings.layers.iter().filter(|layer| !may_approve(config, layer));
    for (name, approval) in untrusted.flat_map(approvals_in) {
        let reason = Diagnostic::explanation(
            "its approval does not count until this very project is trusted",
        )
        .at(&approval.at)
        .fix(format!("Add the name to `{APPROVED}` in ~/.claude/settings.json"));
        void.insert(name, reason);
    }
    void
}

fn may_approve(config: &Config, layer: &Layer) -> bool {
    !config.trust.is_inherited() || matches!(layer.scope, Scope::User | Scope::Managed)
}

fn approvals_in(layer: &Layer) -> impl Iterator<Item = (Option<&str>, &Node)> {
    let items = layer.root.items_of(APPROVED);
    let for_all = layer.root.switch(APPROVE_ALL, true);
    let by_name = items.filter_map(|item| Some((Some(item.as_str()?), item)));
    by_name.chain(for_all.map(|flag| (None, flag)))
}
