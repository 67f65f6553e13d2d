//! The faults for which Codex refuses to start.

use std::collections::HashSet;

use super::config::LayeredConfig;
use super::profile::{NAME, SERVERS};
use super::schema;
use crate::document::{Diagnostic, Node};
use crate::host::Host;
use crate::reading::Reading;

const STDIO_ONLY: &[&str] = &["args", "env", "env_vars", "cwd"];
const HTTP_ONLY: &[&str] = &[
    "url",
    "bearer_token_env_var",
    "http_headers",
    "env_http_headers",
    "http_headers_helper",
    "auth",
    "oauth",
    "oauth_resource",
];

/// Codex validates the merged layers twice: with the project's layers, and without them.
pub fn config(reading: &mut Reading, config: &LayeredConfig) {
    // What a damaged file really holds is unknown, and its own fault is reported already.
    if config.is_damaged() {
        return;
    }
    let mut problems = Vec::new();
    for root in [&config.merged, &config.without_project] {
        problems.extend(settings(&without_valid_projects(reading.host, root)));
        for (name, definition) in root.members_of(SERVERS) {
            let whole = config.merged.find(&[SERVERS, name]).is_some_and(has_transport);
            let missing = missing_transport(definition).map(|fault| match whole {
                true => transport_only_in_project(definition),
                false => fault,
            });
            let faults = server(name, definition).into_iter().chain(missing);
            problems.extend(faults.map(|fault| Diagnostic::refusal(NAME, &fault).server(name)));
        }
    }
    for (name, definition) in config.layers.iter().flat_map(|layer| layer.root.members_of(SERVERS))
    {
        let fault = helper_variables(definition);
        problems.extend(fault.map(|fault| Diagnostic::refusal(NAME, &fault).server(name)));
    }
    let mut seen = HashSet::new();
    for problem in problems.into_iter().filter(|problem| seen.insert(problem.at.clone())) {
        reading.report(problem);
    }
}

/// Leaves out the table of projects if it is valid. It can be long, and is the same in the audit
/// of every project, so it is validated only once.
fn without_valid_projects(host: &Host, root: &Node) -> Node {
    let is_valid = root.get("projects").is_some_and(|projects| {
        let purpose =
            format!("{} projects are sound", projects.as_table().map_or(0, |table| table.len()));
        *host.cached(&projects.at.path, &purpose, || {
            settings(&Node::holding("projects", projects.clone())).is_empty()
        })
    });
    root.filtered(|key, _| key != "projects" || !is_valid)
}

/// The faults outside the servers' own tables.
pub fn settings(root: &Node) -> Vec<Diagnostic> {
    let profile = root.get("profile").map(|key| {
        let fix = "Remove the key, put the profile in `NAME.config.toml` and pass `--profile NAME`";
        Diagnostic::malformed(&key.at, "the retired `profile` key", fix)
    });
    let faults = schema::SETTINGS.faults(&[], root).into_iter().chain(profile);
    faults.map(|fault| Diagnostic::refusal(NAME, &fault)).collect()
}

/// The faults that a definition has even if it is only a part of one.
pub fn server(name: &str, definition: &Node) -> Vec<Diagnostic> {
    let mut faults = schema::SERVER.faults(&[name], definition);
    let (own, foreign) = match (definition.given("command"), definition.given("url")) {
        (Some(_), _) => ("command", HTTP_ONLY),
        (None, Some(_)) => ("url", STDIO_ONLY),
        (None, None) => ("", &[][..]),
    };
    faults.extend(foreign.iter().filter_map(|key| {
        let cause = format!("`{key}` in a server that has a `{own}`");
        Some(Diagnostic::malformed(&definition.given(key)?.at, cause, foreign_key_fix(key)))
    }));
    faults.extend(definition.given("bearer_token").map(|token| {
        let fix = "Put the token in a variable and name that in `bearer_token_env_var`";
        Diagnostic::malformed(&token.at, "the unsupported `bearer_token` key", fix)
    }));
    let is_blank = |helper: &&Node| helper.as_str().is_some_and(|text| text.trim().is_empty());
    faults.extend(definition.get("http_headers_helper").filter(is_blank).map(|helper| {
        Diagnostic::malformed(&helper.at, "an empty `http_headers_helper`", "Remove the key")
    }));
    faults.extend(definition.items_of("env_vars").filter_map(variable));
    faults
}

/// Unlike any other table, one in `env_vars` may have no unknown key.
fn variable(item: &Node) -> Option<Diagnostic> {
    let table = item.as_table()?;
    let valid =
        table.contains_key("name") && table.keys().all(|key| key == "name" || key == "source");
    let cause = "a table in `env_vars` that is not a `name` with an optional `source`";
    (!valid)
        .then(|| Diagnostic::malformed(&item.at, cause, "Write the variable's name as a string"))
}

pub fn has_transport(definition: &Node) -> bool {
    definition.given("command").or(definition.given("url")).is_some()
}

pub fn missing_transport(definition: &Node) -> Option<Diagnostic> {
    let cause = "a server with neither `command` nor `url`";
    let fix = "Add one of the two, or remove the table: `enabled = false` does not excuse it";
    let missing = definition.as_table().is_some() && !has_transport(definition);
    missing.then(|| Diagnostic::malformed(&definition.at, cause, fix))
}

/// Judged in each file alone, so that no other layer can choose who gets the variables.
pub fn helper_variables(definition: &Node) -> Option<Diagnostic> {
    let variables = definition.get("http_headers_helper_env_vars")?;
    let helper = definition.text("http_headers_helper").unwrap_or_default();
    let absolute = helper.starts_with(['/', '\\']) || helper.get(1..2) == Some(":");
    let cause = "`http_headers_helper_env_vars` without a `url` and an absolute helper beside it";
    let fix = "Set `url`, and `http_headers_helper` to an absolute path, in the same table";
    let valid = absolute && definition.get("url").is_some() || variables.items().next().is_none();
    (!valid).then(|| Diagnostic::malformed(&variables.at, cause, fix))
}

fn transport_only_in_project(definition: &Node) -> Diagnostic {
    Diagnostic::malformed(
        &definition.at,
        "a server whose `command` or `url` only the project's config gives",
        "Repeat the `command` or `url` here, or move these keys to the project's config",
    )
}

fn foreign_key_fix(key: &str) -> String {
    match key {
        "url" => {
            "Keep either `command` or `url`; if two files define the server, rename one".into()
        }
        "env" | "env_vars" => format!(
            "Remove `{key}`; a remote server takes `bearer_token_env_var` or `env_http_headers`"
        ),
        _ => format!("Remove `{key}`"),
    }
}
