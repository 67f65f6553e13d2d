//! Claude Desktop: one file of local servers, and extensions. It knows no project.

use std::path::{Path, PathBuf};

use crate::document::{Diagnostic, Dialect, Node};
use crate::harness::Profile;
use crate::host::{Host, Os, file_name};
use crate::model::entry::{Scope, State, Stop};
use crate::model::launch::Process;
use crate::model::launching::Launching;
use crate::reading::described::{Description, Rules, Source, WORDING, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::mcp_json::variables::{Kind, Variables};
use crate::reading::vocabulary::{Purpose, Vocabulary};
use crate::reading::{Consequence, Reading};

const FILE: &str = "claude_desktop_config.json";
const EXTENSIONS: &str = "Claude Extensions";

static FORMAT: Format = Format {
    vocabulary: Vocabulary {
        advice: &[(
            Purpose::Url,
            "Add the server as a connector in the settings, or start it with `npx mcp-remote URL`",
        )],
        ..Vocabulary::USUAL
    },
    dialect: Dialect::STRICT,
    keys: &["command", "args", "env"],
    inherits_only_basics: true,
    ..Format::USUAL
};

static MANIFEST: Format = Format {
    keys: &["command", "args", "env"],
    inherits_only_basics: true,
    variables: Variables::everywhere(&[
        Kind::PluginRoot(&["__dirname"]),
        Kind::Answer,
        Kind::UserFolder,
        Kind::Editor,
    ]),
    needs_harness: bundled_node,
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["connectors kept in the account", "tools switched off in the app", WORDING],
    launching: Launching {
        http_entry: None,
        sse_entry: None,
        has_shell_path: false,
        ..Launching::USUAL
    },
    ..profile("claude-desktop", "Claude Desktop")
};

pub static DESCRIPTION: Description = Description {
    other_format: |entry| (entry.scope == Scope::Plugin).then_some(&MANIFEST),
    sources: |host| vec![Source::user(config_file(host), &FORMAT)],
    folders: |host| vec![folder(host).join(EXTENSIONS)],
    rules: |_| Box::new(Extensions),
    default_rules: || Box::new(Extensions),
    ..Description::usual(PROFILE, &FORMAT)
};

pub fn config_file(host: &Host) -> PathBuf {
    folder(host).join(FILE)
}

fn folder(host: &Host) -> PathBuf {
    store_folder(host).unwrap_or_else(|| host.app_config_dir().join("Claude"))
}

/// The build from the Windows Store sees a private copy of `%APPDATA%`.
fn store_folder(host: &Host) -> Option<PathBuf> {
    if host.os != Os::Windows {
        return None;
    }
    let local = host.config_folder("LOCALAPPDATA", "AppData/Local");
    let is_claude = |package: &PathBuf| {
        let name = file_name(package);
        name.starts_with("Claude_") || name.starts_with("AnthropicPBC.Claude_")
    };
    let packages =
        host.list(&local.join("Packages")).unwrap_or_default().into_iter().filter(is_claude);
    let in_use =
        |data: &PathBuf| host.exists(&data.join(FILE)) || host.exists(&data.join(EXTENSIONS));
    packages.map(|package| package.join("LocalCache/Roaming/Claude")).find(in_use)
}

struct Extensions;

impl Rules for Extensions {
    fn model(&self) -> Option<&str> {
        Some("claude")
    }

    fn more_servers(&self, reading: &mut Reading) -> Vec<Server> {
        let folder = folder(reading.host);
        let roots = reading.list(&folder.join(EXTENSIONS));
        roots.iter().filter_map(|root| extension(reading, &folder, root)).collect()
    }
}

fn extension(reading: &mut Reading, folder: &Path, root: &Path) -> Option<Server> {
    let id = root.file_name()?.to_string_lossy();
    let document = reading.load_if_present(&root.join("manifest.json"), MANIFEST.syntax())?;
    let rejection = reading.rejection(&document, Consequence::SkipsFile);
    let manifest = document.root;
    let name = manifest.text("name").unwrap_or(&id);
    let definition = &for_platform(reading.host.os, manifest.find(&["server", "mcp_config"])?);
    let mut server = Server::new(reading, &MANIFEST, name, Scope::Plugin, definition);
    server.plugin_root = Some(root.to_owned());
    server.entry.stop_loading(rejection);
    let side_file = folder.join("Claude Extensions Settings").join(format!("{id}.json"));
    let stored = reading.side_settings(&side_file, MANIFEST.syntax());
    for (key, question) in manifest.members_of("user_config") {
        let given = stored.as_ref().and_then(|root| root.find(&["userConfig", key]));
        given.into_iter().filter_map(Node::as_str).for_each(|value| reading.remember(key, value));
        // The app keeps a sensitive answer encrypted.
        let usable = question.flag("sensitive") != Some(true);
        if let Some(answer) = given.or(question.get("default")).filter(|_| usable) {
            server.answers.insert(format!("user_config.{key}"), answer.clone());
            server.entry.sources.insert(answer.at.path.clone());
        }
    }
    let fix = "Switch the extension on in the settings";
    match stored.as_ref().and_then(|root| root.get("isEnabled")) {
        Some(switch) if switch.as_bool() == Some(true) => {}
        Some(switch) => server.entry.stop_loading(Stop::plugin_off(name, &switch.at, fix)),
        None => {
            let reason =
                Diagnostic::explanation("no file says whether the extension is switched on");
            server.entry.stop_loading(State::Unknown.because(reason.fix(fix)));
        }
    }
    Some(server)
}

/// An override replaces `command` and `args`, and is merged into `env`.
fn for_platform(os: Os, definition: &Node) -> Node {
    let mut merged = definition.filtered(|key, _| key != "platform_overrides");
    if let Some(own) = definition.find(&["platform_overrides", os.pick("linux", "darwin", "win32")])
    {
        merged.merge(own);
    }
    merged
}

/// An extension runs on the app's own Node.js. One on `PATH` can stand in for it.
fn bundled_node(host: &Host, _: &Server, process: &Process) -> Option<Diagnostic> {
    (process.program() == "node" && process.find_program(host).is_none()).then(|| {
        Diagnostic::explanation("it runs on the Node.js inside Claude Desktop, and none is on PATH")
            .fix("Install Node.js to list its tools")
    })
}
