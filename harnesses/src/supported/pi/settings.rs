//! The user's and the project's `settings.json`, as far as they bear on servers and tools.

use std::path::{Path, PathBuf};

use semver::Version;

use super::profile::{DIALECT, PROJECT_FILE, PROJECT_SETTINGS, USER_FILE, VOCABULARY};
use super::trust::Trust;
use super::variables::with_home;
use crate::document::{Diagnostic, Dialect, Node, Syntax};
use crate::host::Host;
use crate::model::entry::{Scope, State, Stop};
use crate::model::wildcard;
use crate::reading::Reading;

const SYNTAX: Syntax = Syntax::Json(Dialect { empty: true, ..DIALECT });
const USUAL_TOOLS: [&str; 4] = ["read", "bash", "edit", "write"];
const MCP_EXTENSION: &str = "builtin:mcp";
/// A package that takes the place of Pi's own MCP support, and has other rules.
const ADAPTER: &str = "pi-mcp-adapter";

/// The folder of the user's files.
pub fn agent_folder(host: &Host) -> PathBuf {
    match host.config_var("PI_CODING_AGENT_DIR") {
        Some(folder) => host.resolve(with_home(host, folder)),
        None => host.home.join(".pi/agent"),
    }
}

/// Pi notes the version whose changes it has shown, which it does when that version first runs.
pub fn last_run_version(host: &Host) -> Option<Version> {
    let text = host.read_text(&agent_folder(host).join("settings.json"))?;
    let settings: serde_json::Value = serde_json::from_str(&text).ok()?;
    settings["lastChangelogVersion"].as_str()?.parse().ok()
}

#[derive(Default)]
pub struct Settings {
    user: Option<Node>,
    /// Only a trusted project has settings.
    project: Option<Node>,
    /// Set if one of the two files could not be read.
    unreadable: Option<Stop>,
}

impl Settings {
    pub fn of_user(reading: &mut Reading, agent_folder: &Path) -> Self {
        let file = agent_folder.join("settings.json");
        let user = reading.side_settings(&file, SYNTAX);
        if let Some(root) = &user {
            VOCABULARY.report_unread_file(reading, root, Scope::User, USER_FILE);
        }
        Self { user, project: None, unreadable: reading.stop_if_unreadable(&file) }
    }

    pub fn add_project(&mut self, reading: &mut Reading, trust: &Trust) {
        let (file, right_file) =
            (reading.host.cwd.join(PROJECT_SETTINGS), format!("`{PROJECT_FILE}`"));
        if trust.stop.is_some() {
            return VOCABULARY.report_misplaced(reading, &file, Scope::Project, &right_file);
        }
        self.project = reading.side_settings(&file, SYNTAX);
        if let Some(root) = &self.project {
            VOCABULARY.report_unread_file(reading, root, Scope::Project, &right_file);
        }
        self.unreadable = self.unreadable.take().or_else(|| reading.stop_if_unreadable(&file));
    }

    /// A setting that a project cannot change.
    pub fn of_user_only(&self, key: &str) -> Option<&Node> {
        self.user.as_ref()?.get(key)
    }

    pub fn find(&self, path: &[&str]) -> Option<&Node> {
        self.layers().rev().find_map(|root| root.find(path))
    }

    /// Pi uses the model only if its provider is named too. Otherwise stored logins decide.
    pub fn model(&self) -> Option<&str> {
        self.find(&["defaultProvider"]).and(self.find(&["defaultModel"]))?.as_str()
    }

    /// Whether `defaultTools` leaves one of Pi's own tools switched on when a session starts.
    pub fn starts_with_tool(&self, tool: &str) -> bool {
        let mut is_on = USUAL_TOOLS.contains(&tool);
        let lists = self.layers().filter_map(|root| root.get("defaultTools"));
        for (position, list) in lists.enumerate() {
            let has_plain_name = list.strings().any(|item| !item.starts_with(['+', '-']));
            // A project's empty list changes nothing in the user's.
            if has_plain_name || position == 0 && list.strings().next().is_none() {
                is_on = list.strings().any(|item| item == tool);
            }
            let changes = list.strings().filter_map(|item| item.strip_suffix(tool));
            is_on = changes.fold(is_on, |is_on, sign| sign == "+" || sign != "-" && is_on);
        }
        is_on
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.excluding(name).is_none()
    }

    pub fn project_enables_mcp(&self) -> bool {
        self.has_extension(MCP_EXTENSION) && self.users_exclusion(MCP_EXTENSION).is_some()
    }

    /// Why no server loads by Pi's own rules, if that is so.
    pub fn stop_for_all_servers(&self) -> Option<Stop> {
        let replaced = self.adapter().map(|package| {
            let clause = format!("`{ADAPTER}` replaces Pi's own MCP support, and is not modelled");
            let fix = "Look the server up with `/mcp` in Pi";
            State::Unknown.because(Diagnostic::explanation(clause).at(&package.at).fix(fix))
        });
        let switched_off = self.excluding(MCP_EXTENSION).map(|item| {
            let reason = Diagnostic::explanation("Pi's MCP extension is switched off").at(&item.at);
            State::Disabled.because(reason.fix("Remove this item from `extensions`"))
        });
        self.unreadable.clone().or(replaced).or(switched_off)
    }

    /// From the lowest to the highest.
    fn layers(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.user.iter().chain(&self.project)
    }

    fn adapter(&self) -> Option<&Node> {
        self.layers().flat_map(|root| root.items_of("packages")).find(|package| {
            let source = package.as_str().or_else(|| package.text("source"));
            source.is_some_and(|source| source.split([':', '/', '@']).any(|part| part == ADAPTER))
        })
    }

    /// The item of `extensions` that switches a built-in extension off. In a project's list, the
    /// last item that covers it decides.
    fn excluding(&self, name: &str) -> Option<&Node> {
        let items = self.project.iter().flat_map(|root| root.items_of("extensions"));
        match items.filter_map(|item| Some((item, sign_for(item, name)?))).last() {
            Some((item, sign)) => (sign != '+').then_some(item),
            None => self.users_exclusion(name),
        }
    }

    /// In the user's list, `-` beats `+`, which beats `!`.
    fn users_exclusion(&self, name: &str) -> Option<&Node> {
        let with = |sign| {
            self.of_user_only("extensions")?.items().find(|item| sign_for(item, name) == Some(sign))
        };
        with('-').or_else(|| with('!').filter(|_| with('+').is_none()))
    }
}

/// The sign of an item that covers the extension `name`: `+` or `-` before that name, or `!` before
/// a pattern.
fn sign_for(item: &Node, name: &str) -> Option<char> {
    let mut rest = item.as_str()?.chars();
    let sign = rest.next()?;
    let covers = match sign {
        '+' | '-' => rest.as_str() == name,
        '!' => wildcard::matches_with_single(rest.as_str(), name),
        _ => false,
    };
    covers.then_some(sign)
}
