//! A flag of the harness's `mcp add` was written after the `--`, and went to the server.

use harnesses::model::placeholder::is_name_character;

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

/// Programs that have such a flag themselves.
const OWN_FLAG: [&str; 18] = [
    "docker",
    "podman",
    "nerdctl",
    "container",
    "kubectl",
    "apptainer",
    "singularity",
    "thv",
    "flatpak",
    "wslc",
    "mcp-proxy",
    "inspector",
    "fastmcp",
    "supergateway",
    "dotenvx",
    "devcontainer",
    "wasmtime",
    "pixi",
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let words = evidence.written_words();
    let sets_variable = |text: &str| {
        let name = text.split_once('=').map_or("", |(name, _)| name);
        name.contains('_') && name.chars().all(|c| is_name_character(c) && !c.is_lowercase())
    };
    let (flag, fix) =
        words.get(1..)?.windows(2).find_map(|pair| match (pair[0].text(), pair[1].text()) {
            ("-e" | "--env", value) if sets_variable(value) => {
                Some((pair[0], format!("Move the variable to `{}`", evidence.launching().env_key)))
            }
            ("--scope" | "-s", "user" | "project" | "local") => {
                Some((pair[0], "Remove the flag and its value".to_owned()))
            }
            _ => None,
        })?;
    if evidence.runs(&OWN_FLAG) {
        return None;
    }
    let message = format!(
        "`{}` looks like a flag of `mcp add`, but the server gets it as an argument",
        flag.text()
    );
    Some(Diagnosis::impairs(Kind::StrayFlag, message, fix).at(&flag.at))
}
