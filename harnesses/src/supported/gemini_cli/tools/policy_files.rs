//! Policy rules from TOML files: the administrator's, the user's and the extensions'.

use std::path::{Path, PathBuf};

use super::permissions::{Decision, Rule, approval_mode, priority};
use crate::document::{Diagnostic, Location, Node, Syntax};
use crate::host::Host;
use crate::reading::shape::Shape::{self, Either, Flag, List, Narrowed, Number, Text, Words};
use crate::reading::shape::{ANY_OBJECT, TEXTS, is_whole, object, record};
use crate::reading::{Consequence, Reading, javascript};
use crate::supported::gemini_cli::ownership;
use crate::supported::gemini_cli::places::Places;
use crate::supported::gemini_cli::plugins::Extension;
use crate::supported::gemini_cli::settings::{SettingText, Settings};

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

/// The rules that hold in an interactive session, in the mode that it starts in.
pub fn load(
    reading: &mut Reading,
    places: &Places,
    settings: &Settings,
    extensions: &[&Extension],
) -> Vec<Rule> {
    let mode = approval_mode(settings);
    let listed = |key| -> Vec<PathBuf> {
        settings.union(&[key]).iter().map(|item| places.resolve(&item.text)).collect()
    };
    let admin = system_paths(reading, places).unwrap_or_else(|| listed("adminPolicyPaths"));
    let mut user = listed("policyPaths");
    if user.is_empty() {
        user.push(places.user.join("policies"));
    }
    let provided = extensions.iter().map(|extension| extension.folder.join("policies")).collect();
    let tiers = [
        (priority::ADMIN_TIER, admin),
        (priority::USER_TIER, user),
        (priority::EXTENSION_TIER, provided),
    ];
    let mut rules = Vec::new();
    for (tier, paths) in tiers {
        for path in &paths {
            for file in files_at(reading, path) {
                let Some(root) = load_file(reading, path, &file) else { continue };
                let written = root.items_of("rule").filter(|rule| applies(rule, tier, mode));
                rules.extend(written.filter_map(|rule| rules_of(rule, tier)).flatten());
            }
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
        ownership::reject_unprotected(reading, &file);
    }
    Some(Vec::new())
}

/// The policy files in a folder, or the one that `path` names.
fn files_at(reading: &mut Reading, path: &Path) -> Vec<PathBuf> {
    let host = reading.host;
    let mut files = if host.is_file(path) { vec![path.to_owned()] } else { reading.list(path) };
    files.retain(|file| {
        file.extension().is_some_and(|ending| ending == "toml") && !host.is_dir(file)
    });
    files
}

fn is_link(host: &Host, folder: &Path, child: &Path) -> bool {
    let unlinked = host.files.real_path(folder).join(child.file_name().unwrap_or_default());
    host.files.real_path(child) != unlinked
}

/// The root of a valid policy file. `path` is the file itself, or the folder that it was found in.
fn load_file(reading: &mut Reading, path: &Path, file: &Path) -> Option<Node> {
    let fault = if file != path && is_link(reading.host, path, file) {
        let fix = "Copy the file here, or name it in `policyPaths`";
        Diagnostic::malformed(&Location::file(file), "its being a link", fix)
    } else {
        let document = reading.load_if_present(file, Syntax::Toml)?;
        let fault = document.fault.or_else(|| FILE.fault(&[], &document.root));
        let Some(fault) = fault else { return Some(document.root) };
        fault
    };
    reading.reject(&fault, Consequence::SkipsFile);
    None
}

fn applies(rule: &Node, tier: u32, mode: &str) -> bool {
    let modes: Vec<&str> = rule.strings_of("modes").collect();
    let loosens = rule.text("decision") == Some("allow") || modes.contains(&"yolo");
    (modes.is_empty() || modes.contains(&mode))
        && rule.flag("interactive") != Some(false)
        && rule.get("subagent").is_none()
        && !(tier == priority::EXTENSION_TIER && loosens)
}

/// One rule for each name in `toolName`.
fn rules_of(written: &Node, tier: u32) -> Option<Vec<Rule>> {
    let names = written.get("toolName")?;
    let priority = tier + written.get("priority")?.as_number()? as u32;
    let decision = match written.text("decision")? {
        "allow" => Decision::Allow,
        "ask_user" => Decision::Ask,
        "deny" => Decision::Deny,
        _ => return None,
    };
    let server = javascript::truthy(written, "mcpName").and_then(Node::as_str);
    let annotations = written.members_of("toolAnnotations");
    let annotations: Vec<_> =
        annotations.map(|(key, value)| (key.to_owned(), value.to_json())).collect();
    let conditional = ARGUMENT_KEYS.iter().any(|key| javascript::truthy(written, key).is_some());
    let rule = |name: &str| {
        let item = SettingText { text: name.to_owned(), at: names.at.clone() };
        let plain = Rule::new(item, decision, priority, "a policy rule");
        let rule = Rule { annotations: annotations.clone(), conditional, ..plain };
        if let Some(server) = server { rule.on_server(server) } else { rule }
    };
    Some(names.one_or_many().iter().filter_map(Node::as_str).map(rule).collect())
}
