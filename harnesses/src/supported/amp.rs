//! Amp, which keeps its servers among its other settings.

use std::path::{Path, PathBuf};

use crate::document::{Diagnostic, Node};
use crate::harness::Profile;
use crate::host::{Host, git};
use crate::model::edit::{Edits, Trim};
use crate::model::entry::{Entry, Scope, State};
use crate::model::offer::filter::NameList;
use crate::model::wildcard;
use crate::reading::Reading;
use crate::reading::described::{Description, Rules, Source, WORDING, first_present, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::mcp_json::variables::{Kind, Variables};
use crate::reading::vocabulary::Vocabulary;

const PERMISSIONS: &str = "amp.mcpPermissions";
const DISABLE: &str = "amp.tools.disable";

static FORMAT: Format = Format {
    vocabulary: Vocabulary { table: &["amp.mcpServers"], ..Vocabulary::USUAL },
    keys: &["command", "args", "env", "url", "headers", "includeTools"],
    unconfirmed_keys: &["disabled", "cwd", "timeout"],
    variables: Variables::everywhere(&[Kind::Braced]),
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["approvals of a project's servers", "servers that skills bring", WORDING],
    project_files: &[".amp/settings.json", ".amp/settings.jsonc"],
    ..profile("amp", "Amp")
};

pub static DESCRIPTION: Description = Description {
    sources,
    rules: |reading| Box::new(Settings::read(reading)),
    default_rules: || Box::<Settings>::default(),
    ..Description::usual(PROFILE, &FORMAT)
};

fn sources(host: &Host) -> Vec<Source> {
    let (linux, macos) = (host.system("/etc"), host.system("/Library/Application Support"));
    let managed = host.os.pick(linux, macos, host.program_data());
    let managed = Source::user(managed.join("ampcode/managed-settings.json"), &FORMAT);
    let mut sources = vec![Source { scope: Scope::Managed, ..managed }];
    let folders = git::folders_to_root(host).into_iter();
    let mut files = folders.map(|folder| settings_in(host, &folder.join(".amp")));
    sources
        .extend(files.find(|file| host.may_exist(file)).map(|file| Source::project(file, &FORMAT)));
    sources.push(Source::user(user_file(host), &FORMAT));
    sources
}

fn user_file(host: &Host) -> PathBuf {
    let moved = host.config_path("AMP_SETTINGS_FILE");
    moved.unwrap_or_else(|| settings_in(host, &host.home.join(".config/amp")))
}

fn settings_in(host: &Host, folder: &Path) -> PathBuf {
    first_present(host, ["settings.json", "settings.jsonc"].map(|name| folder.join(name)))
}

/// The settings that act on servers and tools, each from the highest file that sets it.
#[derive(Default)]
struct Settings {
    permissions: Option<Node>,
    permissions_from_project: bool,
    disable: Option<NameList>,
    disable_is_managed: bool,
    enable: Option<NameList>,
    user_file: PathBuf,
}

impl Settings {
    fn read(reading: &mut Reading) -> Self {
        let host = reading.host;
        let load = |source: Source| {
            Some((source.scope, reading.side_settings(&source.file, FORMAT.syntax())?))
        };
        let files: Vec<(Scope, Node)> = sources(host).into_iter().filter_map(load).collect();
        let highest = |key| files.iter().find(|(_, root)| root.get(key).is_some());
        let list = |key| {
            Some(NameList::of(&highest(key)?.1, key)?.with_patterns(|item| item.contains('*')))
        };
        let permitting = highest(PERMISSIONS);
        Self {
            permissions: permitting.and_then(|(_, root)| root.get(PERMISSIONS)).cloned(),
            permissions_from_project: matches!(permitting, Some((Scope::Project, _))),
            disable: list(DISABLE),
            disable_is_managed: matches!(highest(DISABLE), Some((Scope::Managed, _))),
            enable: list("amp.tools.enable"),
            user_file: user_file(host),
        }
    }
}

fn applies(rule: &Node, server: &Server) -> bool {
    let arguments = server.get("args").into_iter().flat_map(Node::strings);
    let arguments = arguments.collect::<Vec<_>>().join(" ");
    let holds = |(key, pattern): (&str, &Node)| {
        let value = if key == "args" { Some(arguments.as_str()) } else { server.text(key) };
        pattern
            .as_str()
            .zip(value)
            .is_some_and(|(pattern, value)| wildcard::matches(pattern, value))
    };
    rule.get("matches").is_some_and(|conditions| conditions.members().all(holds))
}

impl Rules for Settings {
    fn gate(&mut self, host: &Host, server: &mut Server) {
        let rule = self.permissions.iter().flat_map(Node::items).find(|rule| applies(rule, server));
        let rejects = |rule: &&Node| rule.text("action") == Some("reject");
        if let Some(rule) = rule.filter(rejects) {
            let text = "a rule in `amp.mcpPermissions` rejects it";
            let reason = Diagnostic::explanation(text).fix("Put a rule that allows it first");
            server.entry.stop_loading(State::Blocked.because(reason.at(&rule.at)));
        }
        // The project's list replaces the user's, which may have rejected the server.
        server.entry.shaped_by_project |= self.permissions_from_project;
        if server.entry.scope == Scope::Project && !host.accept_prompts {
            let text = "it needs an approval, and where Amp stores those is not known";
            let reason = Diagnostic::explanation(text).fix("Approve it with `amp mcp approve`");
            server.entry.stop_loading(State::Unknown.because(reason));
        }
    }

    fn exposed_name(&self, server: &str, tool: &str) -> String {
        format!("mcp__{server}__{tool}")
    }

    fn hides(&self, server: &str, tool: &str) -> Option<Diagnostic> {
        let exposed = self.exposed_name(server, tool);
        let disabled =
            self.disable.as_ref().and_then(|list| list.lists(&exposed).or(list.lists(tool)));
        let enable = self.enable.as_ref().filter(|list| list.names().next().is_some());
        disabled.or_else(|| enable.filter(|list| list.find(tool).is_none())?.omits(&exposed))
    }

    fn hide(&self, _: &[Entry], trim: &Trim, edits: &mut Edits) -> bool {
        if self.disable_is_managed {
            return false;
        }
        let file = self.disable.as_ref().map_or(&*self.user_file, |list| &list.at.path);
        let listed = self.disable.iter().flat_map(NameList::names);
        edits.extend(file, &[DISABLE], listed, trim.exposed_names());
        true
    }
}
