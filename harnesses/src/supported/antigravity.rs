//! Antigravity, whose editor and CLI share their files.

use crate::harness::Profile;
use crate::host::Host;
use crate::model::launching::Launching;
use crate::reading::described::{
    DefaultModel, Description, Source, ToolLimit, WORDING, first_present, profile,
};
use crate::reading::mcp_json::Format;

const PROJECT_FILE: &str = ".agents/mcp_config.json";

static FORMAT: Format = Format {
    keys: &["command", "args", "env", "cwd", "serverUrl", "headers", "disabled", "disabledTools"],
    unconfirmed_keys: &["timeout", "url"],
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["whether the project's server wins over the user's, as assumed", WORDING],
    project_files: &[PROJECT_FILE],
    launching: Launching {
        http_entry: Some("`serverUrl`"),
        sse_entry: Some("`serverUrl`"),
        ..Launching::USUAL
    },
    ..profile("antigravity", "Antigravity")
};

pub static DESCRIPTION: Description = Description {
    sources,
    rules: |_| Box::new(DefaultModel("gemini")),
    default_rules: || Box::new(DefaultModel("gemini")),
    tool_limit: Some(ToolLimit::RefusesServer(100)),
    ..Description::usual(PROFILE, &FORMAT)
};

fn sources(host: &Host) -> Vec<Source> {
    let files = [".gemini/config/mcp_config.json", ".gemini/antigravity/mcp_config.json"];
    let user_file = first_present(host, files.map(|file| host.home.join(file)));
    vec![Source::project(host.cwd.join(PROJECT_FILE), &FORMAT), Source::user(user_file, &FORMAT)]
}
