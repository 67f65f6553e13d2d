//! Which placeholders Claude Code replaces, and which variables it keeps from remote servers.

use crate::model::entry::Scope;
use crate::model::placeholder::{Form, Placeholder, is_name};
use crate::model::written::Field;

pub const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";

/// These read as empty in a URL or header. The full list is not published.
const WITHHELD: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_AWS_API_KEY",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AZURE_CLIENT_SECRET",
    "CARGO_REGISTRY_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "MCP_CLIENT_SECRET",
    "NODE_AUTH_TOKEN",
    "NPM_TOKEN",
    "PYPI_TOKEN",
    "TWINE_PASSWORD",
    "VAULT_TOKEN",
];

/// Placeholders that other programs fill in. Claude Code takes them for unset variables.
const FOREIGN: &[&str] = &[
    "extensionPath",
    "pathSeparator",
    "userHome",
    "workspaceFolder",
    "workspaceFolderBasename",
    "workspacePath",
    "workspaceRoot",
];

const SECRET_WORDS: &[&str] =
    &["AUTH", "CREDENTIAL", "CREDENTIALS", "KEY", "PASSWD", "PASSWORD", "SECRET", "TOKEN"];

/// Whether it is `${NAME}` or `${NAME:-default}`.
pub fn is_reference(placeholder: &Placeholder) -> bool {
    placeholder.form == Form::Braced
        && is_name(placeholder.name)
        && !placeholder.name.starts_with(|first: char| first.is_ascii_digit())
}

pub fn is_withheld(field: Field, name: &str) -> bool {
    matches!(field, Field::Url | Field::Header)
        && WITHHELD.iter().any(|withheld| withheld.eq_ignore_ascii_case(name))
}

/// Whether a header helper that the user did not write is denied this variable.
pub fn looks_secret(name: &str) -> bool {
    name.split('_').any(|part| SECRET_WORDS.iter().any(|word| word.eq_ignore_ascii_case(part)))
}

pub fn expands(scope: Scope, field: Field, placeholder: &Placeholder) -> bool {
    let Placeholder { form, name, default, .. } = *placeholder;
    match field {
        // An ignored key is reported as such, whatever it holds.
        Field::Folder | Field::Other => true,
        Field::HeaderHelper => form.is_for_shell(),
        _ if form != Form::Braced => false,
        _ if name.starts_with("user_config.") => scope == Scope::Plugin,
        _ if name == PROJECT_DIR => scope == Scope::Plugin || default.is_some(),
        _ => is_reference(placeholder) && (default.is_some() || !FOREIGN.contains(&name)),
    }
}

pub fn advice(field: Field, variable: &str) -> String {
    match field {
        Field::HeaderHelper => format!("have the helper read `${variable}`"),
        Field::Other => "remove it; `claude mcp add --client-secret` stores an OAuth secret".into(),
        _ if variable == PROJECT_DIR || FOREIGN.contains(&variable) => {
            "write a path relative to the project, or one that starts with `${HOME}`".into()
        }
        _ if is_withheld(field, variable) => format!("write `${{MCP_{variable}}}`"),
        _ => format!("write `${{{variable}}}`"),
    }
}
