//! Codex: TOML layers that merge key by key, cached plugins, and an administrator's allow-lists.
//!
//! One invalid entry keeps Codex itself from starting, and nothing in a config is expanded.

mod check;
mod definition;
mod edits;
mod environment;
mod launch;
mod misplaced;
mod plugins;
mod policy;
mod preferences;
mod read;
mod schema;
mod servers;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod validate;

use std::path::{Path, PathBuf};

use crate::entry::{Entry, Scope};
use crate::harness::{Client, Evidence, Harness, Profile, Session};
use crate::host::Host;
use crate::placeholder::Placeholder;
use crate::reading::Reading;
use crate::written::{Field, Setting};
use session::CodexSession;
use settings::Config;

const NAME: &str = "Codex";

const PROFILE: Profile = Profile {
    id: "codex",
    name: NAME,
    evidence: Evidence::Recorded("0.177.3"),
    blind_spots: &[
        "the connectors, remote plugins and requirements of a ChatGPT account",
        "the `--profile`, `--model` and `-c` flags",
        "the live model list, which decides whether tools are deferred",
        "the variables and folder of a background server that another session started",
        "stored OAuth logins",
        "faults in settings that have nothing to do with servers, which can also stop Codex",
    ],
    project_files: &[
        settings::PROJECT_FILE,
        ".codex/mcp.toml",
        ".codex/mcp.json",
        ".codex/config.json",
        ".codex/settings.json",
        ".codex.toml",
        "codex.toml",
    ],
    always_listed: true,
    client: Client {
        discovers: true,
        capabilities: r#"{
            "experimental": {"codex/auth-change": {}},
            "extensions": {"codex/connection-lease": {}},
            "elicitation": {"form": {}, "url": {}}
        }"#,
    },
    builtin_tools: &[
        "apply_patch",
        "exec",
        "exec_command",
        "list_mcp_resource_templates",
        "list_mcp_resources",
        "read_mcp_resource",
        "tool_search",
        "view_image",
        "wait",
        "web_search",
        "write_stdin",
    ],
};

pub struct Codex;

impl Harness for Codex {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(read::session(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        check::file(reading, file);
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(CodexSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        match setting.field {
            // A shell runs it.
            Field::HeaderHelper => placeholder.form.is_for_shell(),
            Field::Argument | Field::Env | Field::Folder => {
                entry.scope == Scope::Plugin && plugins::expands(&entry.at.path, placeholder)
            }
            Field::Program | Field::Url | Field::Header | Field::Other => false,
        }
    }

    fn variable_advice(&self, setting: &Setting, variable: &str) -> String {
        let name = &setting.name;
        let is_bearer = name == "bearer_token"
            || name.eq_ignore_ascii_case("authorization") && setting.text().starts_with("Bearer ");
        match setting.field {
            Field::Env => format!("remove it from `env` and write `env_vars = [\"{name}\"]`"),
            Field::Other if name.contains("env_") => "name a variable that holds it".to_owned(),
            _ if is_bearer => format!("write `bearer_token_env_var = \"{variable}\"`"),
            Field::Header => {
                format!("write `env_http_headers = {{ \"{name}\" = \"{variable}\" }}`")
            }
            Field::Url => format!(
                "write the URL out, and send any credential with `bearer_token_env_var = \
                 \"{variable}\"` or `env_http_headers`"
            ),
            Field::Program | Field::Folder => "write the path out in full".to_owned(),
            Field::Argument | Field::HeaderHelper | Field::Other => format!(
                "write `env_vars = [\"{variable}\"]` and let the server, or an `sh -c` script \
                 around it, read the variable"
            ),
        }
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        let config = Config::read(&mut Reading::new(host, NAME));
        let projects = config.without_project.members_of("projects");
        projects.map(|(folder, _)| PathBuf::from(folder)).collect()
    }
}
