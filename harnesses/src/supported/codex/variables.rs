//! The few placeholders that Codex replaces, and what to write in place of the others.

use super::plugins;
use crate::model::entry::{Entry, Scope};
use crate::model::placeholder::Placeholder;
use crate::model::written::{Field, Setting};

pub fn expands(entry: &Entry, setting: &Setting, placeholder: &Placeholder) -> bool {
    match setting.field {
        // A shell runs it.
        Field::HeaderHelper => placeholder.form.is_for_shell(),
        Field::Argument | Field::Env | Field::Folder => {
            entry.scope == Scope::Plugin && plugins::expands(&entry.at.path, placeholder)
        }
        Field::Program | Field::Url | Field::Header | Field::Other => false,
    }
}

pub fn advice(setting: &Setting, variable: &str) -> String {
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
