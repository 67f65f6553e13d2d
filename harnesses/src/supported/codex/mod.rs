//! Codex: TOML layers that merge key by key, cached plugins, and an administrator's allow-lists.
//! One invalid entry keeps Codex itself from starting, and nothing in a config is expanded.
//!
//! [`profile`] holds the constants, [`schema`] the known keys, and [`definition`] the mistakes that
//! Codex lets pass. [`layer`] reads one config file, [`trust`] picks the project's, [`config`]
//! merges them, and [`validate`] finds what stops Codex. [`servers`] decides which definitions
//! load, through [`policy`], [`environment`] and [`launch`]; [`plugins`] adds more, and
//! [`misplaced`] finds those that are never read. [`tools`] says what the model gets, and [`edits`]
//! how to trim that. [`session`] runs these steps in order, and [`check`] judges a single file.

mod check;
mod config;
mod definition;
mod edits;
mod environment;
mod launch;
mod layer;
mod misplaced;
mod plugins;
mod policy;
mod profile;
mod records;
mod schema;
mod servers;
mod session;
#[cfg(test)]
mod tests;
mod tools;
mod trust;
mod validate;

use std::path::{Path, PathBuf};

use crate::harness::{Harness, Profile, Session};
use crate::host::Host;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::record::Source;
use crate::model::written::{Field, Setting};
use crate::reading::Reading;
use config::LayeredConfig;
use plugins::portable;
use profile::{MANIFEST, NAME, PROFILE};
use session::CodexSession;

pub struct Codex;

impl Harness for Codex {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn read(&self, reading: &mut Reading) -> Box<dyn Session> {
        Box::new(CodexSession::read(reading))
    }

    fn check(&self, reading: &mut Reading, file: &Path) {
        check::file(reading, file);
    }

    fn has_plugin_in(&self, host: &Host, folder: &Path) -> bool {
        host.exists(&folder.join(MANIFEST))
    }

    fn records(&self, host: &Host) -> Option<Vec<Source>> {
        Some(records::sources(host))
    }

    fn default_session(&self) -> Box<dyn Session> {
        Box::new(CodexSession::default())
    }

    fn expands(&self, entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
        match setting.field {
            // A shell runs it.
            Field::HeaderHelper => placeholder.form.is_for_shell(),
            Field::Argument | Field::Env | Field::Folder => {
                entry.scope == Scope::Plugin && portable::expands(&entry.at.path, placeholder)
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

    fn inheritance_advice(&self, entry: &Entry, variables: &[&str]) -> String {
        let items = format!("\"{}\"", variables.join("\", \""));
        // A second `env_vars` would keep Codex from starting.
        match entry.written.lists_variables {
            true => format!("Add `{items}` to the entry's `env_vars`"),
            false => format!("Add `env_vars = [{items}]` to the entry"),
        }
    }

    fn known_projects(&self, host: &Host) -> Vec<PathBuf> {
        let config = LayeredConfig::read(&mut Reading::new(host, NAME));
        let projects = config.without_project.members_of("projects");
        projects.map(|(folder, _)| PathBuf::from(folder)).collect()
    }
}
