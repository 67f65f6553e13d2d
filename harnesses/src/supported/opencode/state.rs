//! What OpenCode stores for itself, outside its config.

use std::path::PathBuf;

use super::profile::NAME;
use crate::document::{Dialect, Node, Syntax};
use crate::host::Host;
use crate::reading::{Reading, state_db};
use crate::release::Version;

const JSON: Syntax = Syntax::Json(Dialect::STRICT);

pub fn data_folder(host: &Host) -> PathBuf {
    host.config_folder("XDG_DATA_HOME", ".local/share").join("opencode")
}

/// The logins to organisations that serve config. Each gives `{env:}` one variable, returned as its
/// name and value.
pub fn organisation_logins(reading: &mut Reading) -> Vec<(String, String)> {
    let file = data_folder(reading.host).join("auth.json");
    let Some(logins) = reading.side_settings(&file, JSON) else { return Vec::new() };
    let variable = |(_, login): (&str, &Node)| {
        let text = |key| login.get(key)?.as_text();
        (text("type")? == "wellknown").then_some((text("key")?, text("token")?))
    };
    let variables: Vec<_> = logins.members().filter_map(variable).collect();
    for (_, token) in &variables {
        reading.remember("token", token);
    }
    if !variables.is_empty() {
        reading
            .note(format!("{NAME} also fetches an organisation's config, which may add servers."));
    }
    variables
}

/// The model that the user last picked, as `provider/model`.
pub fn recent_model(reading: &mut Reading) -> Option<String> {
    let base = reading.host.config_folder("XDG_STATE_HOME", ".local/state");
    let state = reading.side_settings(&base.join("opencode/model.json"), JSON)?;
    let model = state.items_of("recent").next()?;
    Some(format!("{}/{}", model.text("providerID")?, model.text("modelID")?))
}

/// The version that wrote the latest session. Both major versions use one database.
pub fn last_run_version(host: &Host) -> Option<Version> {
    let latest = |table: &str| {
        let database = state_db::open(host, &data_folder(host).join("opencode.db"), table).ok()?;
        let query =
            format!("SELECT time_created, version FROM {table} ORDER BY time_created DESC LIMIT 1");
        let (time, version): (i64, String) =
            database.query_row(&query, [], |row| Ok((row.get(0)?, row.get(1)?))).ok()?;
        Some((time, Version::parse(&version).ok()?))
    };
    ["session", "session_v2"].into_iter().filter_map(latest).max().map(|(_, version)| version)
}

pub fn projects(host: &Host) -> Vec<PathBuf> {
    let folders = || {
        let database =
            state_db::open(host, &data_folder(host).join("opencode.db"), "project").ok()?;
        let mut query = database.prepare("SELECT worktree FROM project ORDER BY worktree").ok()?;
        let rows = query.query_map([], |row| row.get::<_, String>(0)).ok()?;
        Some(rows.map_while(Result::ok).map(PathBuf::from).collect::<Vec<_>>())
    };
    // Sessions outside any repository are filed under `/`.
    folders().into_iter().flatten().filter(|folder| folder.parent().is_some()).collect()
}
