//! The fixed facts about Cursor: its name, its files and the format of `mcp.json`.

use crate::document::{Node, Value};
use crate::harness::Profile;
use crate::reading::described;
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::variables::{Kind, Variables};
use crate::reading::vocabulary::{Purpose, Vocabulary};

pub const NAME: &str = "Cursor";
pub const SERVERS_FILE: &str = ".cursor/mcp.json";
pub const MANIFEST: &str = ".cursor-plugin/plugin.json";

/// The file that Cursor reads, those where people put servers by mistake, and a plugin's manifest.
pub const PROJECT_FILES: &[&str] = &[
    SERVERS_FILE,
    ".cursor/.mcp.json",
    ".cursor/mcp.jsonc",
    ".cursor/mcp_config.json",
    ".cursor/settings.json",
    ".cursor/rules/mcp.json",
    MANIFEST,
];

pub static PROFILE: Profile = Profile {
    blind_spots: &[
        "what the account holds (team servers, plugins, allow lists)",
        "servers that extensions register while they run",
        "whether a `.mcp.json` in the project's root loads",
        "workspaces of several folders",
        "the CLI's `--approve-mcps`",
        "the wording around tool names and definitions",
    ],
    project_files: PROJECT_FILES,
    always_listed: true,
    ..described::profile("cursor", NAME)
};

const VOCABULARY: Vocabulary = Vocabulary {
    advice: &[
        (Purpose::Arguments, "Write `args`"),
        (Purpose::Env, "Write `env`"),
        (Purpose::EnvFile, "Write `envFile`"),
        (Purpose::Folder, "Remove the key, and give paths from `${workspaceFolder}`"),
        (Purpose::Url, "Write `url`"),
        (Purpose::Headers, "Write `headers`, with `${env:NAME}` for a secret"),
        (Purpose::Switch, "Remove the key, and use the server's switch in Cursor's MCP settings"),
        (Purpose::ToolFilter, "Remove the key, and switch tools off in Cursor's MCP settings"),
        (Purpose::AutoApprove, "List the tools under `mcpAllowlist` in ~/.cursor/permissions.json"),
    ],
    ..Vocabulary::USUAL
};

pub static CONFIG_FORMAT: Format = Format {
    vocabulary: VOCABULARY,
    keys: &["command", "args", "env", "envFile", "url", "headers", "auth", "enabledTools"],
    unconfirmed_keys: &["timeout"],
    normalize,
    variables: Variables::everywhere(&[Kind::PrefixedEnv, Kind::Editor]),
    ..Format::USUAL
};

pub static PLUGIN_FORMAT: Format = Format {
    bare_map: true,
    keys: &["command", "args", "env", "envFile", "cwd", "url", "headers", "auth", "enabledTools"],
    normalize,
    variables: Variables::everywhere(&[
        Kind::PrefixedEnv,
        Kind::Editor,
        Kind::PluginRoot(&["CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"]),
    ]),
    ..Format::USUAL
};

fn normalize(definition: &mut Node) {
    split_command_line(definition);
    add_scheme(definition);
}

/// Without `args`, `command` may hold a whole command line. Cursor's own rules for splitting it
/// are not known: these are a shell's, with backslashes kept for the sake of Windows paths.
fn split_command_line(definition: &mut Node) -> Option<()> {
    let members = definition.as_table_mut().filter(|table| !table.contains_key("args"))?;
    let command = members.get("command")?;
    let line = command.as_str().filter(|line| line.contains(char::is_whitespace))?;
    // A NUL cannot stand in a command line, so it can hold a backslash's place.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    let at = command.at.clone();
    let mut words = words.iter().map(|word| Node::string(at.clone(), &word.replace('\0', "\\")));
    members.insert("command".to_owned(), words.next()?);
    members.insert("args".to_owned(), Node { value: Value::List(words.collect()), at });
    Some(())
}

/// A URL that starts with a placeholder is taken to get its scheme from there.
fn add_scheme(definition: &mut Node) -> Option<()> {
    let url = definition.as_table_mut()?.get_mut("url")?;
    let lacks_scheme =
        |text: &&str| !text.is_empty() && !text.contains("://") && !text.starts_with("${");
    let complete = format!("http://{}", url.as_str().filter(lacks_scheme)?);
    *url = Node::string(url.at.clone(), &complete);
    Some(())
}
