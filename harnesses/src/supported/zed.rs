//! Zed, which keeps its "context servers" among its other settings.

use std::path::PathBuf;
use std::time::Duration;

use crate::document::{Diagnostic, Node};
use crate::harness::Profile;
use crate::host::Host;
use crate::model::edit::{Edits, Trim};
use crate::model::entry::{Entry, Scope, State};
use crate::model::launch::RemoteProtocol;
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::reading::Reading;
use crate::reading::described::{Description, Rules, Source, WORDING, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::vocabulary::Vocabulary;

const PROJECT_FILE: &str = ".zed/settings.json";
const DEFAULT_PROFILE: &str = "write";

static FORMAT: Format = Format {
    vocabulary: Vocabulary { table: &["context_servers"], ..Vocabulary::USUAL },
    keys: &[
        "command", "args", "env", "url", "headers", "oauth", "settings", "source", "timeout",
        "enabled",
    ],
    untyped_url: RemoteProtocol::Http,
    timeout_unit: Some(Duration::from_secs(1)),
    extension_settings: true,
    normalize: flatten_older_shape,
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &[
        "servers of extensions",
        "a profile chosen for one thread",
        "the start-up files of the shell that starts its servers",
        WORDING,
    ],
    project_files: &[PROJECT_FILE],
    launching: Launching {
        limit_setting: LimitSetting::key("timeout", TimeUnit::Seconds),
        sse_entry: None,
        ..Launching::USUAL
    },
    ..profile("zed", "Zed")
};

pub static DESCRIPTION: Description = Description {
    sources: |host| {
        let project = Source::project(host.cwd.join(PROJECT_FILE), &FORMAT);
        vec![project, Source::user(user_file(host), &FORMAT)]
    },
    rules: |reading| Box::new(AgentProfile::read(reading)),
    ..Description::usual(PROFILE, &FORMAT)
};

fn user_file(host: &Host) -> PathBuf {
    let (linux, macos) = (host.xdg_config_dir(), host.home.join(".config"));
    let windows = host.app_config_dir().join("Zed");
    host.os.pick(linux.join("zed"), macos.join("zed"), windows).join("settings.json")
}

/// Rewrites the older `command: {path, args, env}` to the present, flat form.
fn flatten_older_shape(definition: &mut Node) {
    let nested = definition.get("command").and_then(Node::as_table).cloned();
    let (Some(nested), Some(members)) = (nested, definition.as_table_mut()) else { return };
    for (key, node) in nested {
        members.insert(if key == "path" { "command".to_owned() } else { key }, node);
    }
}

/// The profile that a new thread starts with, and the other settings that concern servers.
struct AgentProfile {
    file: PathBuf,
    id: String,
    settings: Option<Node>,
    model: Option<String>,
    trusts_all_projects: bool,
}

impl AgentProfile {
    fn read(reading: &mut Reading) -> Self {
        let file = user_file(reading.host);
        let root = reading.side_settings(&file, FORMAT.syntax());
        let agent = |path: &[&str]| root.as_ref()?.get("agent")?.find(path);
        let id = agent(&["default_profile"]).and_then(Node::as_str).unwrap_or(DEFAULT_PROFILE);
        let trust = root.as_ref().and_then(|root| root.find(&["session", "trust_all_worktrees"]));
        Self {
            file,
            id: id.to_owned(),
            settings: agent(&["profiles", id]).cloned(),
            model: agent(&["default_model", "model"]).and_then(Node::as_text),
            trusts_all_projects: trust.and_then(Node::as_bool) == Some(true),
        }
    }
}

impl Rules for AgentProfile {
    fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    fn gate(&mut self, host: &Host, server: &mut Server) {
        if server.entry.scope == Scope::Project && !host.accept_prompts && !self.trusts_all_projects
        {
            let text = "Zed reads it in a trusted worktree, and toolscore cannot see its trust";
            let reason = Diagnostic::explanation(text).fix("Trust the worktree in Zed");
            server.entry.stop_loading(State::Unknown.because(reason));
        }
    }

    fn hides(&self, server: &str, tool: &str) -> Option<Diagnostic> {
        let id = &self.id;
        let reason = || {
            let reason = Diagnostic::explanation(format!("off in the agent profile `{id}`"));
            reason.fix("Switch it on in that profile")
        };
        let switch = |path: &[&str]| {
            self.settings.as_ref()?.find(path).filter(|node| node.as_bool().is_some())
        };
        let own = switch(&["context_servers", server, "tools", tool]);
        match own.or_else(|| switch(&["enable_all_context_servers"])) {
            Some(switch) => (switch.as_bool() == Some(false)).then(|| reason().at(&switch.at)),
            None => (id != DEFAULT_PROFILE).then(reason),
        }
    }

    fn hide(&self, entries: &[Entry], trim: &Trim, edits: &mut Edits) -> bool {
        for tool in &trim.hide {
            let Some(Entry { name: server, .. }) = entries.get(tool.entry) else { continue };
            let keys =
                ["agent", "profiles", &self.id, "context_servers", server, "tools", &tool.name];
            edits.set(&self.file, &keys, false);
        }
        true
    }
}
