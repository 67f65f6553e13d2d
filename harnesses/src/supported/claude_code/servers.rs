//! Decides which definitions load. The gates come in Claude Code's own order.

use std::collections::{HashMap, HashSet};

use super::approval::{self, Approvals};
use super::candidate::Candidate;
use super::definition::RESERVED;
use super::policy::Policy;
use super::read::Config;
use super::trust::Trust;
use super::{JSON, launch, plugins, sources};
use crate::document::{Diagnostic, Location, Node};
use crate::model::entry::{Scope, State, Stop};
use crate::model::launch::Target;
use crate::reading::Reading;

pub fn decide(reading: &mut Reading, config: &Config) -> Vec<Candidate> {
    let mut candidates = gather(reading, config);
    if let Some(refusal) = &reading.setup.refusal {
        candidates.iter_mut().for_each(|it| it.entry.halt(State::Invalid.because(refusal.clone())));
    }
    keep_only_plugins(config, &mut candidates);
    settle_names(&Approvals::new(reading.host, config), &mut candidates);
    switch_off(config, &mut candidates);
    let policy = Policy::new(&config.settings, &config.environment.own_variables);
    let mut unset_variables = Vec::new();
    for candidate in &mut candidates {
        unset_variables.push(launch::prepare(reading, config, candidate));
        policy.apply(candidate);
    }
    drop_plugin_twins(&mut candidates);
    for (Candidate { entry, .. }, problems) in candidates.iter_mut().zip(unset_variables) {
        if entry.loads() {
            reading.setup.problems.extend(problems);
        }
        if let Trust::Withheld(stop) = &config.trust {
            entry.halt(stop.clone());
        }
    }
    report_unmatched_switches(reading, config, &candidates);
    candidates
}

/// Every definition, in the order in which they win a name.
fn gather(reading: &mut Reading, config: &Config) -> Vec<Candidate> {
    let mut candidates = sources::provided(reading, config);
    candidates.extend(sources::configured(reading, config));
    candidates.extend(plugins::candidates(reading, config));
    let file = config.places.managed_dir.join("managed-mcp.json");
    let Some(document) = reading.load(&file, JSON) else { return candidates };
    let mut managed = sources::server_file(reading, document, Scope::Managed);
    // Behind a closed folder, it is not even known whether the file is there.
    let state = if reading.host.exists(&file) { State::Blocked } else { State::Unknown };
    let reason =
        Diagnostic::explanation("beside a managed-mcp.json, only an administrator's servers load")
            .at(&Location::file(&file))
            .fix("Ask your administrator to add the server to managed-mcp.json");
    for candidate in candidates.iter_mut().filter(|it| it.entry.scope != Scope::Managed) {
        candidate.entry.halt(state.because(reason.clone()));
    }
    managed.extend(candidates);
    managed
}

fn keep_only_plugins(config: &Config, candidates: &mut [Candidate]) {
    let key = "strictPluginOnlyCustomization";
    let covers_servers =
        |lock: &&Node| lock.as_bool() == Some(true) || lock.strings().any(|part| part == "mcp");
    let Some(lock) = config.settings.managed(key).filter(covers_servers) else { return };
    let reason =
        Diagnostic::explanation(format!("`{key}` admits only servers from marketplace plugins"))
            .at(&lock.at)
            .fix("Install the server as a plugin, or ask your administrator");
    for Candidate { entry, plugin, .. } in candidates {
        if entry.scope != Scope::Managed && !plugin.as_ref().is_some_and(|it| it.from_marketplace) {
            entry.halt(State::Blocked.because(reason.clone()));
        }
    }
}

/// The first valid and approved definition of a name wins it.
fn settle_names(approvals: &Approvals, candidates: &mut [Candidate]) {
    let mut winners: HashMap<String, Stop> = HashMap::new();
    for Candidate { entry, plugin, .. } in candidates {
        if let Some(stop) = winners.get(&entry.name) {
            entry.halt(stop.clone());
        } else if entry.scope == Scope::Project || plugin.as_ref().is_some_and(|it| it.unapproved) {
            approvals.apply(entry);
        }
        if entry.loads() {
            winners.insert(entry.name.clone(), Stop::shadowed(entry.scope, &entry.at));
        }
    }
}

fn switch_off(config: &Config, candidates: &mut [Candidate]) {
    let off: HashMap<&str, &Node> =
        config.state.off_list().filter_map(|item| Some((item.as_str()?, item))).collect();
    for Candidate { entry, .. } in candidates {
        if let Some(item) = off.get(entry.name.as_str()) {
            let reason =
                Diagnostic::listed("disabledMcpServers", &item.at).fix("Enable it in `/mcp`");
            entry.halt(State::Disabled.because(reason));
        }
    }
}

/// Drops each plugin's server whose command line or URL an earlier server already has.
fn drop_plugin_twins(candidates: &mut [Candidate]) {
    let mut first: HashMap<Vec<String>, &mut Candidate> = HashMap::new();
    for candidate in candidates {
        let Some(signature) = candidate.target().map(signature) else { continue };
        match first.get_mut(&signature) {
            None => _ = first.insert(signature, candidate),
            Some(twin) if candidate.plugin.is_some() => {
                let name = &twin.entry.name;
                let reason =
                    Diagnostic::explanation(format!("`{name}` has the same command line or URL"))
                        .at(&twin.entry.at)
                        .fix(format!("Remove `{name}` to use the plugin's server"));
                candidate.entry.halt(State::Shadowed.because(reason));
                twin.options.stand_ins.push(candidate.entry.name.clone());
            }
            Some(_) => {}
        }
    }
}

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

fn report_unmatched_switches(reading: &mut Reading, config: &Config, candidates: &[Candidate]) {
    let entries = || candidates.iter().map(|it| &it.entry).chain(&reading.setup.entries);
    let known: HashSet<&str> = entries().map(|entry| entry.name.as_str()).collect();
    let brought = entries().filter(|entry| matches!(entry.scope, Scope::Project | Scope::Plugin));
    let brought: HashSet<&str> = brought.map(|entry| entry.name.as_str()).collect();
    let mut problems = Vec::new();

    for item in config.state.off_list() {
        let in_no_file = |name: &str| name.starts_with("claude.ai ") || RESERVED.contains(&name);
        if item.as_str().is_some_and(|name| !known.contains(name) && !in_no_file(name)) {
            problems.push(Diagnostic::unmatched_switch("disabledMcpServers", &item.at));
        }
    }
    for (layer, item) in config.settings.items(&[approval::REJECTED]) {
        // A list that serves every project may well name another project's server.
        let for_this_project = matches!(layer.scope, Scope::Project | Scope::Local);
        if for_this_project && item.as_str().is_some_and(|name| !brought.contains(name)) {
            let fix = "Name a server of `.mcp.json`; others are switched off in `/mcp`";
            problems.push(Diagnostic::unmatched_switch(approval::REJECTED, &item.at).fix(fix));
        }
    }
    reading.setup.problems.extend(problems);
}
