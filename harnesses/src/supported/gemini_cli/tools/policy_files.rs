//! Policy rules from TOML files: the administrator's, the user's and the extensions'.

use std::path::{Path, PathBuf};

use super::permissions::{Decision, Rule, priority};
use crate::document::{Diagnostic, Location, Node, Syntax};
use crate::host::Host;
use crate::reading::shape::Shape::{self, Either, Flag, List, Narrowed, Number, Text, Words};
use crate::reading::shape::{ANY_OBJECT, TEXTS, is_whole, object, record};
use crate::reading::{Consequence, Reading, javascript};
use crate::supported::gemini_cli::ownership;
use crate::supported::gemini_cli::places::Places;
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::settings::{self, Item, Settings};

const ARGUMENT_KEYS: [&str; 3] = ["argsPattern", "commandPrefix", "commandRegex"];

const TEXT_OR_TEXTS: Shape = Either(&[Text, TEXTS]);

const RULE: Shape = record(
    &[
        ("toolName", TEXT_OR_TEXTS),
        ("decision", Words(&["allow", "deny", "ask_user"])),
        (
            "priority",
            Narrowed(&Number, |it| is_whole(it, 0.0..1000.0), "a whole number from 0 to 999"),
        ),
    ],
    &[
        ("mcpName", Text),
        ("subagent", Text),
        ("argsPattern", Text),
        ("commandRegex", Text),
        ("commandPrefix", TEXT_OR_TEXTS),
        ("denyMessage", Text),
        ("modes", List(&Words(&["default", "plan", "autoEdit", "yolo"]))),
        ("interactive", Flag),
        ("allowRedirection", Flag),
        ("toolAnnotations", ANY_OBJECT),
    ],
);

/// One invalid rule voids its file.
const FILE: Shape =
    object(&[("rule", Narrowed(&List(&RULE), |_| true, "`[[rule]]` above each rule"))]);

/// The rules that hold in an interactive session in `mode`.
pub fn load(
    reading: &mut Reading,
    places: &Places,
    settings: &Settings,
    extensions: &[&Extension],
    mode: &str,
) -> Vec<Rule> {
    let listed = |key| -> Vec<PathBuf> {
        settings.union(&[key]).iter().map(|item| places.resolve(&item.text)).collect()
    };
    let admin = system_paths(reading, places).unwrap_or_else(|| listed("adminPolicyPaths"));
    let mut user = listed("policyPaths");
    if user.is_empty() {
        user.push(places.user.join("policies"));
    }
    let provided = extensions.iter().map(|it| it.folder.join("policies")).collect();
    let tiers = [
        (priority::ADMIN_TIER, admin),
        (priority::USER_TIER, user),
        (priority::EXTENSION_TIER, provided),
    ];
    let mut rules = Vec::new();
    for (tier, paths) in tiers {
        for path in &paths {
            rules.extend(load_path(reading, path, tier, mode));
        }
    }
    rules
}

/// `None` if the system's folder holds no policy, so that the settings may name others.
fn system_paths(reading: &mut Reading, places: &Places) -> Option<Vec<PathBuf>> {
    let system = places.system.join("policies");
    let files = Some(files_at(reading, &system)).filter(|files| !files.is_empty())?;
    if ownership::is_protected(reading.host, &system) {
        return Some(vec![system]);
    }
    for file in files {
        reading.reject(&settings::unprotected(&file), Consequence::SkipsFile);
    }
    Some(Vec::new())
}

fn load_path(reading: &mut Reading, path: &Path, tier: u32, mode: &str) -> Vec<Rule> {
    let mut rules = Vec::new();
    for file in files_at(reading, path) {
        if file != path && is_link(reading.host, path, &file) {
            let fix = "Copy the file here, or name it in `policyPaths`";
            let fault = Diagnostic::malformed(&Location::file(&file), "its being a link", fix);
            reading.reject(&fault, Consequence::SkipsFile);
        } else {
            rules.extend(load_file(reading, &file, tier, mode));
        }
    }
    rules
}

/// The policy files in a folder, or the one that `path` names.
fn files_at(reading: &mut Reading, path: &Path) -> Vec<PathBuf> {
    let host = reading.host;
    let mut files = if host.is_file(path) { vec![path.to_owned()] } else { reading.list(path) };
    files.retain(|file| file.extension().is_some_and(|it| it == "toml") && !host.is_dir(file));
    files
}

fn is_link(host: &Host, folder: &Path, child: &Path) -> bool {
    let unlinked = host.files.real_path(folder).join(child.file_name().unwrap_or_default());
    host.files.real_path(child) != unlinked
}

fn load_file(reading: &mut Reading, path: &Path, tier: u32, mode: &str) -> Vec<Rule> {
    let Some(document) = reading.load_if_present(path, Syntax::Toml) else { return Vec::new() };

    if let Some(fault) = document.fault.clone().or_else(|| FILE.fault(&[], &document.root)) {
        reading.reject(&fault, Consequence::SkipsFile);
        return Vec::new();
    }
    let written = document.root.items_of("rule");
    written.filter(|rule| applies(rule, tier, mode)).flat_map(|rule| rules_of(rule, tier)).collect()
}

fn applies(rule: &Node, tier: u32, mode: &str) -> bool {
    let modes: Vec<&str> = rule.strings_of("modes").collect();
    let loosens =
        rule.get("decision").and_then(decision) == Some(Decision::Allow) || modes.contains(&"yolo");
    (modes.is_empty() || modes.contains(&mode))
        && rule.flag("interactive") != Some(false)
        && rule.get("subagent").is_none()
        && !(tier == priority::EXTENSION_TIER && loosens)
}

/// One rule for each name in `toolName`.
fn rules_of(written: &Node, tier: u32) -> Vec<Rule> {
    let (Some(names), Some(decision), Some(own)) = (
        written.get("toolName"),
        written.get("decision").and_then(decision),
        written.get("priority").and_then(Node::as_number),
    ) else {
        return Vec::new();
    };
    let server = javascript::truthy(written, "mcpName").and_then(Node::as_str);
    let annotations = written.members_of("toolAnnotations");
    let annotations: Vec<_> = annotations.map(|(key, it)| (key.to_owned(), it.to_json())).collect();
    let conditional = ARGUMENT_KEYS.iter().any(|key| javascript::truthy(written, key).is_some());
    let rule = |name: &str| {
        let item = Item { text: name.to_owned(), at: names.at.clone() };
        let plain = Rule::new(item, decision, tier + own as u32, "a policy rule");
        let rule = Rule { annotations: annotations.clone(), conditional, ..plain };
        if let Some(server) = server { rule.on_server(server) } else { rule }
    };
    names.as_str().into_iter().chain(names.strings()).map(rule).collect()
}

fn decision(node: &Node) -> Option<Decision> {
    match node.as_str()? {
        "allow" => Some(Decision::Allow),
        "ask_user" => Some(Decision::Ask),
        "deny" => Some(Decision::Deny),
        _ => None,
    }
}
