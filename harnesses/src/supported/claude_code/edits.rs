//! The edits that carry out a trim.

use std::path::PathBuf;

use super::config::StartupConfig;
use super::sources::ServerOptions;
use super::tools::ToolSettings;
use super::tools::deferral::{NO_BETAS, SWITCH};
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};

/// The parts of the configuration that the edits build on.
pub struct TrimPlanner {
    state_file: PathBuf,
    project_key: String,
    /// The project's present `disabledMcpServers`.
    disabled: Vec<Node>,
    user_settings: PathBuf,
    user_settings_broken: bool,
    /// The user's own `permissions.deny`.
    denied: Option<Node>,
    /// Only an administrator's permission rules count.
    rules_locked: bool,
    /// The file in which `ENABLE_TOOL_SEARCH` takes effect; `None` if an administrator set it.
    switch_file: Option<PathBuf>,
}

impl TrimPlanner {
    pub fn new(config: &StartupConfig) -> Self {
        let StartupConfig { places, state, settings, environment, .. } = config;
        let user_settings = places.user_settings();
        let skipped = settings.skipped.iter().map(|skipped| &skipped.layer);
        let own = settings.layers.iter().chain(skipped).find(|layer| layer.scope == Scope::User);
        let switch_file = match environment.source(SWITCH) {
            Some(source) if source.scope == Scope::Managed => None,
            Some(source) if source.scope == Scope::Project => Some(source.file.to_path_buf()),
            _ => Some(user_settings.clone()),
        };
        Self {
            state_file: places.state_file.clone(),
            project_key: state.project_key.clone(),
            disabled: state.disabled_servers().cloned().collect(),
            user_settings_broken: settings.fault_of(&user_settings).is_some(),
            denied: own.and_then(|layer| layer.root.find(&["permissions", "deny"])).cloned(),
            rules_locked: settings.is_locked("allowManagedPermissionRulesOnly"),
            switch_file,
            user_settings,
        }
    }

    pub fn edits(&self, tools: &ToolSettings, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let mut edits = Edits::default();
        self.switch_off(&mut edits, tools, entries, trim);
        self.hide(&mut edits, trim);
        if trim.defer {
            self.defer(&mut edits, tools, entries, trim);
        }
        let mut edits = edits.finish();
        let is_for_user_settings =
            |edit: &Edit| matches!(edit, Edit::Patch { path, .. } if *path == self.user_settings);
        if self.user_settings_broken && edits.iter().any(is_for_user_settings) {
            let step = "Repair your settings.json first: Claude Code skips it as it is";
            edits.insert(0, Edit::Step(step.to_owned()));
        }
        edits
    }

    /// `disabledMcpServers` covers a name in every scope, so no lower definition takes over. A
    /// plugin's duplicate has another name and would, so it is switched off too.
    fn switch_off(&self, edits: &mut Edits, tools: &ToolSettings, entries: &[Entry], trim: &Trim) {
        let names = trim.servers(entries).flat_map(|(id, entry)| {
            let duplicates =
                tools.servers.get(&id).into_iter().flat_map(|server| &server.duplicates);
            [&entry.name].into_iter().chain(duplicates).map(String::as_str)
        });
        let keys = ["projects", &self.project_key, "disabledMcpServers"];
        edits.extend(&self.state_file, &keys, self.disabled.iter().filter_map(Node::as_str), names);
    }

    fn hide(&self, edits: &mut Edits, trim: &Trim) {
        let hidden = trim.exposed_names();
        if self.rules_locked && !trim.hide.is_empty() {
            let tools = hidden.collect::<Vec<_>>().join("`, `");
            return edits.step(format!(
                "Ask your administrator, whose rules alone count, to add `{tools}` to \
                 `permissions.deny`"
            ));
        }
        let present = self.denied.iter().flat_map(Node::strings);
        edits.extend(&self.user_settings, &["permissions", "deny"], present, hidden);
    }

    fn defer(&self, edits: &mut Edits, tools: &ToolSettings, entries: &[Entry], trim: &Trim) {
        let deferral = &tools.deferral;
        if deferral.unsupported {
            return;
        }
        if deferral.switched_off || deferral.threshold.is_some() {
            match &self.switch_file {
                Some(file) => edits.set(file, &["env", SWITCH], "true"),
                None => {
                    edits.suggest(format!("Ask your administrator to set `{SWITCH}` to `true`"))
                }
            }
        }
        if deferral.no_betas {
            edits.suggest(format!("Unset `{NO_BETAS}`, unless your gateway needs it"));
        }
        if deferral.search_denied {
            edits.suggest("Remove the rule for `ToolSearch` from `permissions.deny`");
        }
        stop_always_loading(edits, tools, entries, trim);
    }
}

fn stop_always_loading(edits: &mut Edits, tools: &ToolSettings, entries: &[Entry], trim: &Trim) {
    let stays = |(id, entry): &(usize, &Entry)| entry.loads() && !trim.switch_off.contains(id);
    for (id, Entry { name, at, .. }) in entries.iter().enumerate().filter(stays) {
        match tools.servers.get(&id).filter(|server| server.always_load == Some(true)) {
            Some(ServerOptions { key_path: Some(keys), .. }) => {
                let keys = Vec::from_iter(keys.iter().map(String::as_str).chain(["alwaysLoad"]));
                edits.set(&*at.path, &keys, false);
            }
            Some(_) => edits.suggest(format!("Ask whoever provides `{name}` to drop `alwaysLoad`")),
            None => {}
        }
    }
}
