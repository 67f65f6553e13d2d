//! Decides which definitions load. The checks come in Claude Code's own order.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::approval::{self, Approvals};
use super::config::StartupConfig;
use super::definition::RESERVED;
use super::plugins::plugin::Plugin;
use super::policy::Policy;
use super::profile::JSON;
use super::sources::{self, Candidate};
use super::state::Trust;
use super::{launch, plugins};
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Entry, Scope, State, Stop};
use crate::model::launch::Target;
use crate::reading::{Reading, Setup};

pub fn decide(reading: &mut Reading, config: &StartupConfig) -> Vec<Candidate> {
    let mut candidates = gather(reading, config);
    let refusal = reading.setup.refusal.clone().map(|reason| State::Invalid.because(reason));
    candidates.iter_mut().for_each(|candidate| candidate.entry.stop_loading(refusal.clone()));
    keep_only_plugins(config, &mut candidates);
    resolve_names(&Approvals::new(reading.host, config), &mut candidates);
    switch_off(config, &mut candidates);
    let policy = Policy::new(&config.settings, &config.environment.user_variables);
    for candidate in &mut candidates {
        launch::prepare(reading, config, candidate);
        policy.apply(candidate);
    }
    drop_plugin_duplicates(&mut candidates);
    for Candidate { entry, unset_variables, .. } in &mut candidates {
        if entry.loads() {
            reading.setup.problems.append(unset_variables);
        }
        if let Trust::Withheld(stop) = &config.trust {
            entry.stop_loading(stop.clone());
        }
    }
    report_unmatched(reading, config, &candidates);
    candidates
}

/// Every definition, in the order in which they win a name.
fn gather(reading: &mut Reading, config: &StartupConfig) -> Vec<Candidate> {
    let mut candidates = sources::managed(reading, config);
    candidates.extend(sources::configured(reading, config));
    candidates.extend(plugins::candidates(reading, config));
    let file = config.places.managed_dir.join("managed-mcp.json");
    let Some(document) = reading.load(&file, JSON) else { return candidates };
    let mut managed = sources::server_file(reading, document, Scope::Managed);
    // If its folder cannot be read, it is not known whether the file exists.
    let state = if reading.host.exists(&file) { State::Blocked } else { State::Unknown };
    let reason =
        Diagnostic::explanation("beside a managed-mcp.json, only an administrator's servers load")
            .at(&Location::file(&file))
            .fix("Ask your administrator to add the server to managed-mcp.json");
    for candidate in candidates.iter_mut().filter(|other| other.entry.scope != Scope::Managed) {
        candidate.entry.stop_loading(state.because(reason.clone()));
    }
    managed.extend(candidates);
    managed
}

fn keep_only_plugins(config: &StartupConfig, candidates: &mut [Candidate]) {
    let key = "strictPluginOnlyCustomization";
    let covers_servers =
        |lock: &&Node| lock.as_bool() == Some(true) || lock.strings().any(|part| part == "mcp");
    let Some(lock) = config.settings.managed(key).filter(covers_servers) else { return };
    let reason =
        Diagnostic::explanation(format!("`{key}` admits only servers from marketplace plugins"))
            .at(&lock.at)
            .fix("Install the server as a plugin, or ask your administrator");
    for Candidate { entry, plugin, .. } in candidates {
        let is_admitted = |plugin: &Plugin| plugin.installed.is_from_marketplace();
        if entry.scope != Scope::Managed && !plugin.as_deref().is_some_and(is_admitted) {
            entry.stop_loading(State::Blocked.because(reason.clone()));
        }
    }
}

/// The first valid and approved definition of a name wins it.
fn resolve_names(approvals: &Approvals, candidates: &mut [Candidate]) {
    let mut winners: HashMap<String, Stop> = HashMap::new();
    for Candidate { entry, plugin, .. } in candidates {
        let in_project = plugin.as_ref().is_some_and(|plugin| plugin.installed.needs_approval);
        if let Some(stop) = winners.get(&entry.name) {
            entry.stop_loading(stop.clone());
        } else if entry.scope == Scope::Project || in_project {
            approvals.apply(entry);
        }
        if entry.loads() {
            winners.insert(entry.name.clone(), Stop::shadowed(entry.scope, &entry.at));
        }
    }
}

fn switch_off(config: &StartupConfig, candidates: &mut [Candidate]) {
    let off: HashMap<&str, &Node> =
        config.state.disabled_servers().filter_map(|item| Some((item.as_str()?, item))).collect();
    for Candidate { entry, .. } in candidates {
        if let Some(item) = off.get(entry.name.as_str()) {
            let reason =
                Diagnostic::listed("disabledMcpServers", &item.at).fix("Enable it in `/mcp`");
            entry.stop_loading(State::Disabled.because(reason));
        }
    }
}

/// Drops each plugin's server whose command line or URL an earlier server already has. Between two
/// plugins' servers, `env` must be the same too.
fn drop_plugin_duplicates(candidates: &mut [Candidate]) {
    let mut first: HashMap<Vec<String>, &mut Candidate> = HashMap::new();
    for candidate in candidates {
        let Some(mut signature) = candidate.target().map(signature) else { continue };
        if candidate.plugin.is_some() {
            let is_configured =
                first.get(&signature).is_some_and(|earlier| earlier.plugin.is_none());
            signature.extend(own_variables(candidate).into_iter().filter(|_| !is_configured));
        }
        match first.get_mut(&signature) {
            None => _ = first.insert(signature, candidate),
            Some(earlier) if candidate.plugin.is_some() => {
                let Entry { name, at, .. } = &earlier.entry;
                let text = format!("`{name}` has the same command line or URL");
                let fix = format!(
                    "Remove `{name}` to use the plugin's server. To keep both, make an argument or the URL of `{name}` differ"
                );
                let reason = Diagnostic::explanation(text).at(at).fix(fix);
                candidate.entry.stop_loading(State::Shadowed.because(reason));
                earlier.options.duplicates.push(candidate.entry.name.clone());
            }
            Some(_) => {}
        }
    }
}

/// A definition's `env`, expanded. Each item has a NUL, so that none equals an argument.
fn own_variables(candidate: &Candidate) -> BTreeSet<String> {
    let variable =
        |(name, _)| Some(format!("{name}\0{}", candidate.entry.process()?.env.get(name)?));
    candidate.definition.members_of("env").filter_map(variable).collect()
}

/// What two servers must have in common to count as duplicates.
fn signature(target: &Target) -> Vec<String> {
    match target {
        Target::Stdio(process) => process.words().map(str::to_owned).collect(),
        Target::Remote(remote) => {
            let url = url::Url::parse(remote.url()).map_or(remote.url().into(), String::from);
            let (address, query) = url.split_once('?').unwrap_or((&url, ""));
            vec![format!("{}?{query}", address.trim_end_matches('/'))]
        }
    }
}

/// Reports the names in the lists of disabled and rejected servers that match no server.
fn report_unmatched(reading: &mut Reading, config: &StartupConfig, candidates: &[Candidate]) {
    let Setup { entries, problems, .. } = &mut reading.setup;
    let entries = candidates.iter().map(|candidate| &candidate.entry).chain(&*entries);
    let known: HashSet<&str> = entries.clone().map(|entry| entry.name.as_str()).collect();
    let approvable = entries.filter(|entry| matches!(entry.scope, Scope::Project | Scope::Plugin));
    let approvable: HashSet<&str> = approvable.map(|entry| entry.name.as_str()).collect();

    for item in config.state.disabled_servers() {
        let in_no_file = |name: &str| name.starts_with("claude.ai ") || RESERVED.contains(&name);
        if item.as_str().is_some_and(|name| !known.contains(name) && !in_no_file(name)) {
            problems.push(Diagnostic::unmatched_switch("disabledMcpServers", &item.at));
        }
    }
    for (layer, item) in config.settings.items(&[approval::REJECTED]) {
        // A list that serves every project may well name another project's server.
        let for_this_project = matches!(layer.scope, Scope::Project | Scope::Local);
        if for_this_project && item.as_str().is_some_and(|name| !approvable.contains(name)) {
            let fix = "Name a server of `.mcp.json`; others are switched off in `/mcp`";
            problems.push(Diagnostic::unmatched_switch(approval::REJECTED, &item.at).fix(fix));
        }
    }
}
