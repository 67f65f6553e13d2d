//! Windsurf, since renamed Devin Desktop.

use crate::document::Diagnostic;
use crate::harness::Profile;
use crate::host::{Host, Os};
use crate::model::entry::State;
use crate::model::launching::Launching;
use crate::reading::described::{Description, Rules, Source, ToolLimit, WORDING, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::server::Server;
use crate::reading::mcp_json::variables::{Kind, Variables};

const PROJECT_FILE: &str = ".devin/mcp_config.json";
/// The settings of Devin's CLI, which hold servers too. The first is the user's own.
const CLI_FILES: [&str; 2] = [".devin/config.local.json", ".devin/config.json"];
const SHARED_FILE: &str = ".mcp.json";

static FORMAT: Format = Format {
    keys: &["command", "args", "env", "serverUrl", "url", "headers", "disabled", "disabledTools"],
    unconfirmed_keys: &["cwd", "timeout", "alwaysAllow"],
    variables: Variables::everywhere(&[Kind::PrefixedEnv, Kind::File]),
    ..Format::USUAL
};

/// The format of `.mcp.json`. How Windsurf would read it is not known, so the file's usual syntax
/// is taken as right.
static SHARED: Format = Format {
    bare_map: true,
    variables: Variables::everywhere(&[Kind::Braced, Kind::Defaulted]),
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["a team's allow list, kept in the account", WORDING],
    project_files: &[PROJECT_FILE, CLI_FILES[0], CLI_FILES[1]],
    launching: Launching {
        http_entry: Some("`serverUrl`"),
        sse_entry: Some("`serverUrl`"),
        ..Launching::USUAL
    },
    ..profile("windsurf", "Windsurf")
};

pub static DESCRIPTION: Description = Description {
    other_format: |entry| entry.at.path.ends_with(SHARED_FILE).then_some(&SHARED),
    sources,
    rules: |_| Box::new(UndocumentedFile),
    tool_limit: Some(ToolLimit::InAll(100)),
    ..Description::usual(PROFILE, &FORMAT)
};

fn sources(host: &Host) -> Vec<Source> {
    let config = match host.os {
        Os::Windows => host.app_config_dir(),
        Os::Linux | Os::MacOs => host.home.join(".config"),
    };
    vec![
        Source::project(host.cwd.join(PROJECT_FILE), &FORMAT),
        Source::project(host.cwd.join(CLI_FILES[0]), &FORMAT),
        Source::project(host.cwd.join(CLI_FILES[1]), &FORMAT),
        Source::user(config.join("devin/mcp_config.json"), &FORMAT),
        Source::user(config.join("devin/config.json"), &FORMAT),
        Source::user(host.home.join(".codeium/windsurf/mcp_config.json"), &FORMAT),
        Source::project(host.cwd.join(SHARED_FILE), &SHARED).shared(),
    ]
}

struct UndocumentedFile;

impl Rules for UndocumentedFile {
    fn gate(&mut self, _: &Host, server: &mut Server) {
        if server.entry.at.path.ends_with(SHARED_FILE) {
            let text = "Windsurf is said to read this file, but does not document it";
            let fix = "Look the server up in Windsurf's MCP settings";
            server
                .entry
                .stop_loading(State::Unknown.because(Diagnostic::explanation(text).fix(fix)));
        }
    }
}
