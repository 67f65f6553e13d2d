//! VS Code with GitHub Copilot, in its default profile.
//!
//! This file describes its config files and settings. `state` reads its databases.

mod state;

use std::path::PathBuf;

use crate::document::{Diagnostic, Node};
use crate::harness::Profile;
use crate::host::{Host, Os};
use crate::model::entry::{Entry, Scope, State, Stop};
use crate::model::launch::Process;
use crate::model::launch::RemoteProtocol::{HttpThenSse, Sse};
use crate::model::launching::Launching;
use crate::reading::Reading;
use crate::reading::described::{Description, Rules, Source, WORDING, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::mcp_json::variables::{Kind, Variables};
use crate::reading::vocabulary::{Purpose, Vocabulary};
use crate::supported::{claude_desktop, copilot_cli};
use state::StoredState;

const PROJECT_FILE: &str = ".vscode/mcp.json";
const SANDBOX: &str = "sandboxEnabled";
const EDITOR_VARIABLES: Variables =
    Variables::everywhere(&[Kind::PrefixedEnv, Kind::Editor, Kind::Interactive, Kind::Home]);

/// How VS Code starts a server, whichever file it is from.
const COMMON: Format = Format {
    keys: &["command", "args", "env", "envFile", "cwd", "url", "headers", "oauth", SANDBOX],
    variables: EDITOR_VARIABLES,
    appends_path: true,
    needs_env_file: true,
    needs_harness: sandboxed,
    ..Format::USUAL
};

static OWN: Format = Format {
    vocabulary: Vocabulary {
        table: &["servers"],
        advice: &[
            (Purpose::Switch, "Remove the key, and disable the server in the Extensions view"),
            (Purpose::ToolFilter, "Remove the key, and choose tools in the chat's tool picker"),
        ],
        ..Vocabulary::USUAL
    },
    types: &[("stdio", None), ("http", Some(HttpThenSse)), ("sse", Some(Sse))],
    ..COMMON
};

static PORTABLE: Format = Format {
    bare_map: true,
    variables: Variables::everywhere(&[Kind::Braced, Kind::Defaulted, Kind::Home]),
    ..COMMON
};

static IMPORTED: Format = Format {
    keys: &["command", "args", "env", "envFile", "cwd", "url", "serverUrl", "headers"],
    ..COMMON
};

const PROFILE: Profile = Profile {
    blind_spots: &[
        "other profiles",
        "`.code-workspace` files",
        "servers of extensions and plugins",
        "an organisation's policy",
        "tools switched off in the tool picker",
        "how it groups the tools when there are over 128",
        WORDING,
    ],
    project_files: &[PROJECT_FILE],
    launching: Launching::TYPED,
    ..profile("vscode", "VS Code")
};

pub static DESCRIPTION: Description = Description {
    other_format,
    sources,
    rules: |reading| Box::new(Settings::read(reading)),
    folders: |host| vec![data_folder(host)],
    ..Description::usual(PROFILE, &OWN)
};

/// VS Code has no sandbox on Windows.
fn sandboxed(host: &Host, server: &Server, _: &Process) -> Option<Diagnostic> {
    let switch = server
        .get(SANDBOX)
        .filter(|node| node.as_bool() == Some(true) && host.os != Os::Windows)?;
    let text = "VS Code runs it in a sandbox, and toolscore will not start it without one";
    Some(Diagnostic::explanation(text).at(&switch.at))
}

fn data_folder(host: &Host) -> PathBuf {
    host.app_config_dir().join("Code/User")
}

fn sources(host: &Host) -> Vec<Source> {
    vec![
        Source::project(host.cwd.join(PROJECT_FILE), &OWN),
        Source::project(host.cwd.join(".mcp.json"), &PORTABLE).shared(),
        Source::user(data_folder(host).join("mcp.json"), &OWN),
    ]
}

/// The format of an entry from a portable file. Other imported files expand as VS Code's own do.
fn other_format(entry: &Entry) -> Option<&'static Format> {
    let portable =
        [".mcp.json", "mcp-config.json"].iter().any(|file| entry.at.path.ends_with(file));
    portable.then_some(&PORTABLE)
}

struct Settings {
    user: Option<Node>,
    stored: StoredState,
}

impl Settings {
    fn read(reading: &mut Reading) -> Self {
        let data = data_folder(reading.host);
        let stored = StoredState::read(reading, &data);
        reading.setup.project_trusted = stored.trusted == Some(true);
        Self { user: reading.side_settings(&data.join("settings.json"), OWN.syntax()), stored }
    }

    fn get(&self, key: &str) -> Option<&Node> {
        self.user.as_ref()?.get(key)
    }

    fn imports(&self, source: &str) -> bool {
        let setting = self.get("chat.mcp.discovery.enabled");
        let chosen = setting.and_then(|node| node.get(source).unwrap_or(node).as_bool());
        chosen.unwrap_or(source == "copilot")
    }

    fn trust_stop(&self, host: &Host) -> Option<Stop> {
        let asks = self.get("security.workspace.trust.enabled").and_then(Node::as_bool);
        let fix = "Open the folder in VS Code and trust it";
        match self.stored.trusted {
            _ if host.accept_prompts || asks == Some(false) => None,
            Some(true) => None,
            Some(false) => Some(Stop::awaits_trust(None, fix)),
            None => {
                let text = "it needs Workspace Trust, of which no record could be read";
                Some(State::Unknown.because(Diagnostic::explanation(text).fix(fix)))
            }
        }
    }
}

impl Rules for Settings {
    fn more_servers(&self, reading: &mut Reading) -> Vec<Server> {
        let host = reading.host;
        let in_home = |file| Source::user(host.home.join(file), &IMPORTED);
        let imports = [
            ("copilot", Source::user(copilot_cli::user_file(host), &PORTABLE)),
            ("claude-desktop", Source::user(claude_desktop::config_file(host), &IMPORTED)),
            ("cursor-global", in_home(".cursor/mcp.json")),
            ("cursor-workspace", Source::project(host.cwd.join(".cursor/mcp.json"), &IMPORTED)),
            ("windsurf", in_home(".codeium/windsurf/mcp_config.json")),
        ];
        let chosen = imports.into_iter().filter(|(name, _)| self.imports(name));
        chosen.flat_map(|(_, source)| source.shared().read(reading)).collect()
    }

    fn gate(&mut self, host: &Host, server: &mut Server) {
        let entry = &mut server.entry;
        if let Some(access) = self.get("chat.mcp.access") {
            let text = match access.as_str() {
                Some("none") => Some("`chat.mcp.access` allows none"),
                Some("registry") if server.as_written.get("gallery").is_none() => {
                    Some("`chat.mcp.access` allows only a registry's")
                }
                _ => None,
            };
            let reason = |text| Diagnostic::explanation(text).at(&access.at).fix("Set it to `all`");
            entry.stop_loading(text.map(|text| State::Blocked.because(reason(text))));
        }
        let own_file = std::ptr::eq(server.format, &OWN);
        let switch = own_file.then(|| self.stored.stop(host, entry)).flatten();
        let trust = || self.trust_stop(host).filter(|_| entry.scope == Scope::Project);
        entry.stop_loading(switch.or_else(trust));
    }
}
