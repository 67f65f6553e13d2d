//! A package is sought in a registry that does not have it, or that wants a login.

use std::path::PathBuf;

use harnesses::Host;
use harnesses::model::launch::Process;

use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::audit::identity::Source;

const REFUSED: [&str; 8] = [
    "404 not found",
    "not in this registry",
    "e401",
    "401 unauthorized",
    "unable to authenticate",
    "403 forbidden",
    "no matching version",
    "enotfound",
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local().filter(|_| evidence.fetches_from(Source::Npm))?;
    let line = evidence.failed_with(&REFUSED).filter(|line| line.as_str().starts_with("npm "))?;
    let variable = ["npm_config_registry", "NPM_CONFIG_REGISTRY"]
        .into_iter()
        .find(|name| process.env.get(name).is_some());
    let source = match variable {
        Some(name) => format!("`{name}`"),
        None => npmrc_with_registry(host, process)?.display().to_string(),
    };
    let message =
        format!("{source} sends npx to another registry, which does not give it the package");
    let fix = format!(
        "For a public package, put `--registry=https://registry.npmjs.org` first in `{}`. For a private one, run `npm login`",
        evidence.arguments_key()
    );
    Some(Diagnosis::fails(message, fix).shown_by(line))
}

fn npmrc_with_registry(host: &Host, process: &Process) -> Option<PathBuf> {
    let folder = process.working_folder(host);
    let mut files =
        host.ancestors(&folder).chain([host.home.as_path()]).map(|folder| folder.join(".npmrc"));
    files.find(|file| {
        let text = host.read_text(file).unwrap_or_default();
        let mut settings = text
            .lines()
            .filter(|line| !line.starts_with(['#', ';']))
            .filter_map(|line| line.split_once('='));
        settings.any(|(key, url)| {
            key.trim_end().ends_with("registry") && !url.contains("registry.npmjs.org")
        })
    })
}
