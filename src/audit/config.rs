//! Reads every harness's configuration, and teaches the mask its secrets.

use std::collections::HashSet;
use std::path::Path;

use harnesses::harness::{Profile, Session};
use harnesses::reading::Setup;
use harnesses::release::Release;
use harnesses::{Harness, Host};

use super::files;
use super::request::Request;
use super::tokens::{Basis, Counter, Model};
use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::base::suggest::did_you_mean;

pub struct Config {
    pub harness: &'static dyn Harness,
    pub release: Release,
    pub model: Model,
    pub counter: Counter,
    /// Whether its program or a file of its own is on the machine, outside the project.
    pub is_present: bool,
    pub setup: Setup,
    pub session: Box<dyn Session>,
}

impl Config {
    pub fn profile(&self) -> &'static Profile {
        self.harness.profile()
    }

    pub fn basis(&self) -> Basis {
        self.model.basis
    }
}

/// Harnesses outside the request are read too, because a server may print another one's secret.
pub fn read_all(host: &Host, request: &Request, mask: &mut Mask) -> Result<Vec<Config>> {
    mask.learn_environment(&host.env);
    let host = host.for_one_audit();
    let (mut configs, mut others) = (Vec::new(), Vec::new());
    let (project, mut claimed) = (host.project(), HashSet::new());
    let is_in_project =
        |path: &Path| project.as_ref().is_some_and(|project| path.starts_with(project));
    for first in harnesses::all() {
        let release = Release::find(first, &host);
        let harness = release.harness;
        let (setup, session) = harness.setup(&host);
        mask.learn_setup(&setup, &host.env);
        if request.launch {
            mask.learn_other_projects(&setup, &host.env);
        }
        let profile = harness.profile();
        let requested = request.harnesses.iter().any(|wanted| wanted.profile().id == profile.id);
        let has_config = !setup.entries.is_empty() || !setup.problems.is_empty();
        let is_listed =
            requested && (has_config || profile.always_listed || request.harnesses_named);
        let list = if is_listed { &mut configs } else { &mut others };
        let model = Model::of(harness, &*session);
        let counter = Counter::new(model.basis);
        // A harness may also read the files of one that is earlier in the list.
        let found = setup.searched.iter().filter(|(path, found)| *found && !is_in_project(path));
        let own_files = found.filter(|(path, _)| claimed.insert(path.to_path_buf())).count();
        let is_present = release.version.is_some() || own_files > 0;
        list.push(Config { harness, release, model, counter, is_present, setup, session });
    }
    for config in configs.iter().chain(&others) {
        files::log_searched(config.harness, &config.setup, mask);
    }
    let names =
        || configs.iter().flat_map(|config| &config.setup.entries).map(|entry| entry.name.as_str());
    if let Some(unknown) = request.only.iter().find(|name| !names().any(|known| known == *name)) {
        let advice = did_you_mean(unknown, names());
        let advice = advice.unwrap_or_else(|| "Run without --only to see the names".into());
        return Err(Error::new(format!("no server is named `{unknown}`"), advice));
    }
    Ok(configs)
}
