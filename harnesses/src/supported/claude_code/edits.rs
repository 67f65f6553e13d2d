//! The edits that carry out a trim.

use std::path::PathBuf;

use super::read::Config;
use super::session::ClaudeSession;
use super::tools::deferral::{NO_BETAS, Obstacle, SWITCH};
use crate::document::Node;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Scope};

/// What the edits build on.
pub struct Editor {
    state_file: PathBuf,
    project_key: String,
    off_list: Vec<String>,
    user_settings: PathBuf,
    user_settings_broken: bool,
    /// The user's own `permissions.deny`.
    denied: Option<Node>,
    /// Only an administrator's permission rules count.
    rules_locked: bool,
    /// Where a new `ENABLE_TOOL_SEARCH` beats the present one; `None` if an administrator set it.
    switch_file: Option<PathBuf>,
}

impl Editor {
    pub fn new(config: &Config) -> Self {
        let Config { places, state, settings, environment, .. } = config;
        let user_settings = places.user_settings();
        let mut layers = settings.layers.iter().chain(settings.skipped.iter().map(|(it, _)| it));
        let own = layers.find(|layer| layer.scope == Scope::User);
        let switch_file = match environment.origin(SWITCH) {
            Some(origin) if origin.scope == Scope::Managed => None,
            Some(origin) if origin.scope == Scope::Project => Some(origin.file.to_path_buf()),
            _ => Some(user_settings.clone()),
        };
        Self {
            state_file: places.state_file.clone(),
            project_key: state.project_key.clone(),
            off_list: state.off_list().filter_map(Node::as_str).map(str::to_owned).collect(),
            user_settings_broken: settings.fault_of(&user_settings).is_some(),
            denied: own.and_then(|layer| layer.root.find(&["permissions", "deny"])).cloned(),
            rules_locked: settings.is_locked("allowManagedPermissionRulesOnly"),
            switch_file,
            user_settings,
        }
    }

    pub fn edits(&self, session: &ClaudeSession, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let mut edits = Edits::default();
        self.switch_off(&mut edits, session, entries, trim);
        self.hide(&mut edits, trim);
        if trim.defer {
            self.defer(&mut edits, session, entries, trim);
        }
        let mut edits = edits.finish();
        let is_for_user_settings =
            |edit: &Edit| matches!(edit, Edit::Merge { path, .. } if *path == self.user_settings);
        if self.user_settings_broken && edits.iter().any(is_for_user_settings) {
            let step = "Repair your settings.json first: Claude Code skips it as it is";
            edits.insert(0, Edit::Step(step.to_owned()));
        }
        edits
    }

    /// The off list holds for every scope, so no lower definition steps in. A plugin's twin would.
    fn switch_off(
        &self,
        edits: &mut Edits,
        session: &ClaudeSession,
        entries: &[Entry],
        trim: &Trim,
    ) {
        let names = trim.servers(entries).flat_map(|(id, entry)| {
            let stand_ins = session.servers.get(&id).into_iter().flat_map(|it| &it.stand_ins);
            [&entry.name].into_iter().chain(stand_ins).map(String::as_str)
        });
        let keys = ["projects", &self.project_key, "disabledMcpServers"];
        edits.extend(&self.state_file, &keys, self.off_list.iter().map(String::as_str), names);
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

    fn defer(&self, edits: &mut Edits, session: &ClaudeSession, entries: &[Entry], trim: &Trim) {
        let deferral = &session.deferral;
        if deferral.obstacles.contains(&Obstacle::Unsupported) {
            return;
        }
        if deferral.obstacles.contains(&Obstacle::Switch) || deferral.threshold.is_some() {
            match &self.switch_file {
                Some(file) => edits.set(file, &["env", SWITCH], "true"),
                None => {
                    edits.suggest(format!("Ask your administrator to set `{SWITCH}` to `true`"))
                }
            }
        }
        if deferral.obstacles.contains(&Obstacle::NoBetas) {
            edits.suggest(format!("Unset `{NO_BETAS}`, unless your gateway needs it"));
        }
        if deferral.obstacles.contains(&Obstacle::SearchDenied) {
            edits.suggest("Remove the rule for `ToolSearch` from `permissions.deny`");
        }
        stop_always_loading(edits, session, entries, trim);
    }
}

fn stop_always_loading(edits: &mut Edits, session: &ClaudeSession, entries: &[Entry], trim: &Trim) {
    let stays = |(id, entry): &(usize, &Entry)| entry.loads() && !trim.switch_off.contains(id);
    for (id, entry) in entries.iter().enumerate().filter(stays) {
        let options = session.servers.get(&id).filter(|it| it.always_load == Some(true));
        match options.map(|it| &it.editable_at) {
            None => {}
            Some(Some((file, keys))) => {
                let keys: Vec<&str> =
                    keys.iter().map(String::as_str).chain(["alwaysLoad"]).collect();
                edits.set(file, &keys, false);
            }
            Some(None) => {
                edits
                    .suggest(format!("Ask whoever provides `{}` to drop `alwaysLoad`", entry.name));
            }
        }
    }
}
