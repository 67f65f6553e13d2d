//! The servers that plugins bring: local ones, the marketplace's and Claude Code's.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::candidate::{Candidate, Origin};
use super::profile::{MANIFEST, PLUGIN_FORMAT};
use crate::document::{Diagnostic, Location, Node, Syntax};
use crate::host::{file_name, normalize};
use crate::model::entry::{Scope, State, Stop};
use crate::reading::Reading;
use crate::reading::mcp_json::server::Server;

const JSON: Syntax = Syntax::Json(PLUGIN_FORMAT.dialect);
const MANIFESTS: [&str; 3] = [MANIFEST, ".claude-plugin/plugin.json", "plugin.json"];
const DEFAULT_MARKETPLACE: &str = "cursor-public";

const SWITCH_ON: &str = "Set the switch to true";

struct Plugin {
    name: String,
    root: PathBuf,
    stop: Option<Stop>,
    /// The project's setting that switches it on.
    enabled_by_project: Option<Location>,
}

/// `project` is `None` in the home folder, where the project's files are the user's own.
pub fn servers(reading: &mut Reading, project: Option<&Path>, from_claude: bool) -> Vec<Candidate> {
    let mut plugins = local(reading);
    plugins.extend(marketplace(reading, project));
    if from_claude {
        plugins.extend(claude_code(reading, project));
    }
    plugins.iter().flat_map(|plugin| plugin.candidates(reading)).collect()
}

fn local(reading: &mut Reading) -> Vec<Plugin> {
    let plugin = |root: PathBuf| {
        let name = file_name(&root).into_owned();
        let stop = name.starts_with('.').then(|| {
            let reason =
                Diagnostic::explanation("the name of its plugin's folder starts with a dot");
            State::Disabled.because(reason.fix("Rename the folder"))
        });
        Plugin { name, root, stop, enabled_by_project: None }
    };
    reading.list(&reading.host.home.join(".cursor/plugins/local")).into_iter().map(plugin).collect()
}

fn marketplace(reading: &mut Reading, project: Option<&Path>) -> Vec<Plugin> {
    let host = reading.host;
    let markets = reading.list(&host.home.join(".cursor/plugins/cache"));
    let project = project.filter(|_| !markets.is_empty());
    let file = project.map(|root| root.join(".cursor/settings.json"));
    let settings = file.and_then(|file| reading.load_valid(&file, JSON));
    let mut plugins = Vec::new();
    for market in &markets {
        for folder in reading.list(market) {
            let (market, name) = (file_name(market), file_name(&folder));
            let switch = |key: &str| settings.as_ref()?.find(&["plugins", key, "enabled"]);
            let short = || switch(&name).filter(|_| market == DEFAULT_MARKETPLACE);
            let switch = switch(&format!("{market}/{name}")).or_else(short);
            plugins.extend(cached(reading, &folder, switch));
        }
    }
    plugins
}

fn cached(reading: &mut Reading, folder: &Path, switch: Option<&Node>) -> Option<Plugin> {
    let host = reading.host;
    // Only the account knows which commit is in use, so the last complete one is taken.
    let is_complete = |commit: &PathBuf| host.may_exist(&commit.join(".cache-complete"));
    let root = reading.list(folder).into_iter().rfind(is_complete)?;
    let name = file_name(folder).into_owned();
    let (stop, enabled_by_project) = match switch.and_then(Node::as_bool).zip(switch) {
        Some((true, switch)) => (None, Some(switch.at.clone())),
        Some((false, switch)) => (Some(Stop::plugin_off(&name, &switch.at, SWITCH_ON)), None),
        None => {
            let text = "its plugin is downloaded, but only the account says if it is installed";
            let reason = Diagnostic::explanation(text).fix("Look in Cursor's plugin settings");
            (Some(State::Unknown.because(reason)), None)
        }
    };
    Some(Plugin { name, root, stop, enabled_by_project })
}

/// The plugins that Claude Code has installed. Faults in its files are reported by its own reader.
fn claude_code(reading: &mut Reading, project: Option<&Path>) -> Vec<Plugin> {
    let host = reading.host;
    let folder = host.home.join(".claude");
    let registry = folder.join("plugins/installed_plugins.json");
    let Some(installed) = reading.side_settings(&registry, JSON) else {
        return vec![];
    };
    let user = reading.side_settings(&folder.join("settings.json"), JSON);
    let shared: Vec<Node> = [".claude/settings.local.json", ".claude/settings.json"]
        .iter()
        .filter_map(|file| reading.side_settings(&project?.join(file), JSON))
        .collect();
    let plugin = |(key, records): (&str, &Node)| {
        let applies = |record: &&Node| {
            let owner = record.text("projectPath");
            owner.is_none_or(|path| host.same_path(path, &host.cwd))
        };
        let record = records.items().find(applies).unwrap_or(records);
        let root = folder.join(record.text("installPath")?);
        let switch = |file: &Node| {
            let node = file.find(&["enabledPlugins", key])?;
            Some((node.as_bool()?, node.at.clone()))
        };
        let (stop, enabled_by_project) =
            match (shared.iter().find_map(switch), user.as_ref().and_then(switch)) {
                (Some((false, at)), _) | (None, Some((false, at))) => {
                    (Some(Stop::plugin_off(key, &at, SWITCH_ON)), None)
                }
                (_, Some((true, _))) => (None, None),
                (Some((true, at)), _) => (None, Some(at)),
                (None, None) => return None,
            };
        let name = key.split_once('@').map_or(key, |(name, _)| name).to_owned();
        Some(Plugin { name, root, stop, enabled_by_project })
    };
    installed.members_of("plugins").filter_map(plugin).collect()
}

impl Plugin {
    fn candidates(&self, reading: &mut Reading) -> Vec<Candidate> {
        let host = reading.host;
        let first = |names: &[&str]| {
            let mut files = names.iter().map(|name| self.root.join(name));
            files.find(|file| host.may_exist(file) && !host.is_dir(file))
        };
        let manifest = first(&MANIFESTS).and_then(|file| reading.load_valid(&file, JSON));
        let field = |key| manifest.as_ref().and_then(|root| root.get(key));
        let mut servers = first(&[".mcp.json", "mcp.json"])
            .map(|file| PLUGIN_FORMAT.read(reading, &file, Scope::Plugin))
            .unwrap_or_default();
        for source in field("mcpServers").into_iter().flat_map(Node::one_or_many) {
            // Each is a path, or the servers themselves.
            let inline = source.get("mcpServers").unwrap_or(source);
            servers.extend(match source.as_str().map(|path| normalize(&self.root.join(path))) {
                Some(file) => PLUGIN_FORMAT.read(reading, &file, Scope::Plugin),
                None => PLUGIN_FORMAT.table(reading, inline, Scope::Plugin),
            });
        }
        let name = field("name").and_then(Node::as_str).unwrap_or(&self.name);
        let candidate = |mut server: Server| {
            server.plugin_root = Some(self.root.clone());
            if let Some(switch) = &self.enabled_by_project {
                server.entry.shaped_by_project = true;
                server.entry.sources.insert(switch.path.clone());
            }
            server.entry.stop_loading(self.stop.clone());
            Candidate::new(server, Origin::Plugin(name.to_owned()))
        };
        last_of_each_name(servers).into_iter().map(candidate).collect()
    }
}

fn last_of_each_name(servers: Vec<Server>) -> Vec<Server> {
    let mut winners: IndexMap<String, Server> = IndexMap::new();
    let mut losers = Vec::new();
    for server in servers {
        let at = server.entry.at.clone();
        // A manifest often names the file that is read anyway.
        let lost =
            winners.insert(server.entry.name.clone(), server).filter(|old| old.entry.at != at);
        if let Some(mut lost) = lost {
            lost.entry.stop_loading(Stop::shadowed(Scope::Plugin, &at));
            losers.push(lost);
        }
    }
    winners.into_values().chain(losers).collect()
}
