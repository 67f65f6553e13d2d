//! Kiro, whose editor and CLI share their files.

use crate::harness::Profile;
use crate::host::Host;
use crate::model::written::Field;
use crate::reading::described::{DefaultModel, Description, Source, WORDING, profile};
use crate::reading::mcp_json::Format;
use crate::reading::mcp_json::variables::{Kind, Variables};

const FILE: &str = ".kiro/settings/mcp.json";
const MISPLACED: &str = ".kiro/mcp.json";

static FORMAT: Format = Format {
    more_tables: &[&["powers", "mcpServers"]],
    keys: &["command", "args", "env", "url", "headers", "disabled", "disabledTools", "autoApprove"],
    unconfirmed_keys: &["cwd", "timeout"],
    variables: Variables {
        kinds: &[Kind::Braced],
        fields: &[Field::Env, Field::Header],
        keeps_unset: true,
    },
    ..Format::USUAL
};

const PROFILE: Profile = Profile {
    blind_spots: &["the servers of the agent that the CLI is started with", WORDING],
    project_files: &[FILE, MISPLACED],
    ..profile("kiro", "Kiro")
};

pub static DESCRIPTION: Description = Description {
    misplaced: &[(MISPLACED, FILE)],
    sources,
    rules: |_| Box::new(DefaultModel("claude")),
    default_rules: || Box::new(DefaultModel("claude")),
    ..Description::usual(PROFILE, &FORMAT)
};

fn sources(host: &Host) -> Vec<Source> {
    vec![Source::project(host.cwd.join(FILE), &FORMAT), Source::user(host.home.join(FILE), &FORMAT)]
}
