//! GitHub Copilot CLI, as recorded in `fixtures/worlds/copilot-cli`.
//!
//! This file describes its config files, trust and switches. `tools` names and defers its tools.

mod records;
mod tools;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use crate::document::{Diagnostic, Dialect, Location, Node};
use crate::harness::{Evidence, Profile};
use crate::host::{Host, git};
use crate::model::client::Client;
use crate::model::edit::Edits;
use crate::model::entry::{Scope, State, Stop};
use crate::model::launch::RemoteProtocol::{Http, Sse};
use crate::model::launching::{Launching, LimitSetting, TimeUnit};
use crate::model::offer::filter::NameList;
use crate::model::offer::{Connected, Offer, Wire};
use crate::reading::Reading;
use crate::reading::described::{Description, Rules, Source, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::mcp_json::variables::{Kind, Variables};
use crate::release::Program;

const NAME: &str = "Copilot CLI";
const SHARED_FILE: &str = ".mcp.json";
const PROJECT_FILE: &str = ".github/mcp.json";
const MANIFESTS: [&str; 3] = [".github/plugin/plugin.json", ".plugin/plugin.json", "plugin.json"];
const PROJECT_SETTINGS: [&str; 2] =
    [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
/// GitHub's service picks the default, which is a current Claude Sonnet.
const DEFAULT_MODEL: &str = "claude-sonnet";
const OFF_KEY: &str = "disabledMcpServers";

const USER_FORMAT: Format = Format {
    keys: &[
        "command",
        "args",
        "env",
        "cwd",
        "url",
        "headers",
        "timeout",
        "disabled",
        "tools",
        "excludeTools",
        "deferTools",
    ],
    types: &[
        ("local", None),
        ("stdio", None),
        ("http", Some(Http)),
        ("streamable-http", Some(Http)),
        ("sse", Some(Sse)),
    ],
    untyped_url: Http,
    timeout_unit: Some(Duration::from_millis(1)),
    only_text_in_env: true,
    withheld: &[
        "GITHUB_TOKEN",
        "GITHUB_PERSONAL_ACCESS_TOKEN",
        "COPILOT_GITHUB_TOKEN",
        "COPILOT_OFFLINE",
        "COPILOT_PROVIDER_*",
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
    ],
    variables: Variables {
        keeps_unset: true,
        ..Variables::everywhere(&[Kind::Braced, Kind::Defaulted, Kind::Bare, Kind::NameAsValue])
    },
    ..Format::USUAL
};

static USER: Format = USER_FORMAT;
static PROJECT: Format = Format { bare_map: true, dialect: Dialect::STRICT, ..USER_FORMAT };

const PROFILE: Profile = Profile {
    result_limit: Some(20 * 1024),
    evidence: Evidence::Recorded("1.0.102"),
    program: Some(Program { command: "copilot", packages: &["@github/copilot"] }),
    blind_spots: &[
        "the built-in GitHub server",
        "servers of plugins and agents",
        "an organisation's policy",
        "command-line flags",
        "what the chosen model changes about schemas and deferral",
    ],
    project_files: &[PROJECT_FILE, MANIFESTS[0], MANIFESTS[1], MANIFESTS[2]],
    client: Client {
        capabilities: r#"{"sampling":{},"elicitation":{"form":{},"url":{}}}"#,
        lists_undeclared_tools: true,
        rejects_repeated_cursor: true,
        retries: 1,
        retries_when_limited: true,
        reads_all_proxy: false,
        ..Client::PLAIN
    },
    builtin_tools: tools::BUILT_IN,
    launching: Launching {
        limit_setting: LimitSetting::key("timeout", TimeUnit::Milliseconds),
        ..Launching::TYPED
    },
    ..profile("copilot-cli", NAME)
};

pub static DESCRIPTION: Description = Description {
    manifests: &MANIFESTS,
    sources,
    folders: |host| vec![home(host)],
    rules: |reading| Box::new(Settings::read(reading)),
    default_rules: || Box::<Settings>::default(),
    records: Some(records::sources),
    ..Description::usual(PROFILE, &PROJECT)
};

pub fn user_file(host: &Host) -> PathBuf {
    home(host).join("mcp-config.json")
}

fn home(host: &Host) -> PathBuf {
    host.config_folder("COPILOT_HOME", ".copilot")
}

fn sources(host: &Host) -> Vec<Source> {
    let mut sources = Vec::new();
    for folder in git::folders_to_root(host) {
        let (shared, own) = (folder.join(SHARED_FILE), folder.join(PROJECT_FILE));
        sources.push(Source::project(shared, &PROJECT).shared());
        sources.push(Source::project(own, &PROJECT));
    }
    sources.push(Source::user(user_file(host), &USER));
    sources
}

#[derive(Default)]
struct Settings {
    trusted_folders: Arc<HashSet<PathBuf>>,
    trusts_all: bool,
    /// Set if the trusted folders could not be read.
    unreadable: Option<Stop>,
    user_file: PathBuf,
    off: Vec<NameList>,
    never_deferred: HashSet<String>,
    model: Option<String>,
}

impl Settings {
    fn read(reading: &mut Reading) -> Self {
        let host = reading.host;
        let state_file = home(host).join("config.json");
        let state = reading.side_settings(&state_file, USER.syntax());
        let listed = state.iter().flat_map(|root| root.strings_of("trustedFolders"));
        let listed = listed.map(Path::new).filter(|folder| folder.is_absolute());
        let mut settings = Self {
            trusted_folders: host.cached(&state_file, "trust", || {
                listed.map(|path| host.files.real_path(path)).collect()
            }),
            trusts_all: host.accept_prompts || host.config_var("COPILOT_ALLOW_ALL") == Some("true"),
            unreadable: reading.stop_if_unreadable(&state_file),
            user_file: home(host).join("settings.json"),
            ..Self::default()
        };
        let root = git::folders_to_root(host).last().copied().unwrap_or(&host.cwd);
        let kept_in_project = !host.home.starts_with(root) && home(host).starts_with(root);
        reading.setup.project_trusted = settings.has_stored_trust(&host.cwd) && !kept_in_project;
        let project_files = PROJECT_SETTINGS.map(|file| root.join(file)).into_iter();
        let mut files = vec![settings.user_file.clone()];
        files.extend(project_files.filter(|file| settings.trusts(file)));
        let roots = files.iter().filter_map(|file| reading.side_settings(file, USER.syntax()));
        let roots: Vec<Node> = roots.collect();
        let in_files = || roots.iter().rev().chain(&state).find_map(|root| root.text("model"));
        settings.model = host.config_var("COPILOT_MODEL").or_else(in_files).map(str::to_owned);
        let lists = roots.iter().filter_map(|root| NameList::of(root, OFF_KEY));
        settings.off = lists.map(|list| list.with_patterns(|item| item == "*")).collect();
        settings
    }

    fn has_stored_trust(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.trusted_folders.contains(folder))
    }

    fn trusts(&self, path: &Path) -> bool {
        self.trusts_all || self.has_stored_trust(path)
    }
}

/// The `.mcp.json` that is read in place of `file`: of a folder's two files, only the first that
/// exists counts.
fn hidden_by(host: &Host, file: &Path) -> Option<PathBuf> {
    let folder = file.ancestors().nth(2).filter(|_| file.ends_with(PROJECT_FILE))?;
    Some(folder.join(SHARED_FILE)).filter(|first| host.may_exist(first))
}

impl Rules for Settings {
    fn model(&self) -> Option<&str> {
        self.model.as_deref().or(Some(DEFAULT_MODEL))
    }

    fn gate(&mut self, host: &Host, server: &mut Server) {
        let never_deferred = server.text("deferTools") == Some("never");
        let entry = &mut server.entry;
        if entry.scope == Scope::Project {
            if let Some(file) = hidden_by(host, &entry.at.path) {
                let reason =
                    Diagnostic::explanation("the folder has a `.mcp.json`, which is read instead");
                let reason = reason.at(&Location::file(&file)).fix("Move the server there");
                entry.stop_loading(State::Unread.because(reason));
            }
            if !self.trusts(&entry.at.path) {
                entry.stop_loading(self.unreadable.clone());
                entry.stop_loading(Stop::awaits_trust(
                    None,
                    "Run `copilot` in this folder and trust it",
                ));
            }
        }
        if let Some(reason) = self.off.iter().find_map(|list| list.lists(&entry.name)) {
            entry.stop_loading(State::Disabled.because(reason));
        }
        if never_deferred && entry.loads() {
            self.never_deferred.insert(entry.name.clone());
        }
    }

    fn exposed_name(&self, server: &str, tool: &str) -> String {
        tools::full_name(server, tool)
    }

    fn definition(&self, exposed_as: &str, tool: &Value) -> Wire {
        tools::definition(exposed_as, tool)
    }

    fn finish(&self, servers: &[Connected], offer: &mut Offer) {
        tools::resolve_names(servers, offer);
        tools::defer(servers, &self.never_deferred, offer);
    }

    fn switch_off(&self, names: &[&str], edits: &mut Edits) -> bool {
        let own = self.off.iter().filter(|list| *list.at.path == self.user_file);
        let listed = own.flat_map(NameList::names);
        edits.extend(&self.user_file, &[OFF_KEY], listed, names.iter().copied());
        true
    }
}
