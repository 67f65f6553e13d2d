//! Judges one project file without the rest of the machine.

use std::path::Path;

use super::layer::{Layer, Rank};
use super::profile::{MANIFEST, NAME, PROJECT_FILE, SERVERS};
use super::{definition, misplaced, plugins, schema, servers, validate};
use crate::document::{Code, Diagnostic, Node, Syntax};
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn file(reading: &mut Reading, file: &Path) {
    if file.ends_with(MANIFEST) || file.ends_with(".mcp.json") {
        return plugins::check(reading, file);
    } else if !file.ends_with(PROJECT_FILE) {
        return misplaced::report_file(reading, file, Scope::Project);
    }
    let Some(document) = reading.load(file, Syntax::Toml) else { return };
    let layer = Layer::new(reading, Rank::Project, document);
    if !layer.damaged {
        report_faults(reading, &layer.root);
    }
    for (name, definition) in layer.root.members_of(SERVERS) {
        let mut entry = servers::entry(name, Scope::Project, definition);
        definition::report_ignored_keys(reading, name, definition);
        entry.stop_loading(servers::switched_off(definition));
        entry.stop_loading(definition::report_bad_name(reading, name, definition));
        reading.add(entry);
    }
}

fn report_faults(reading: &mut Reading, root: &Node) {
    let mut problems = validate::settings(root);
    for (name, definition) in root.members_of(SERVERS) {
        let mut faults = validate::server(name, definition);
        faults.extend(validate::helper_variables(definition));
        match validate::missing_transport(definition) {
            Some(_) if is_fragment(definition) => problems.push(fragment(name, definition)),
            missing => faults.extend(missing),
        }
        problems.extend(faults.iter().map(|fault| Diagnostic::refusal(NAME, fault).server(name)));
    }
    for problem in problems {
        reading.report(problem);
    }
}

/// A fragment adjusts a server from another file. Text under an unknown key, such as `cmd` or
/// `serverUrl`, shows that the table was meant to stand alone.
fn is_fragment(definition: &Node) -> bool {
    let known = schema::SERVER.keys();
    let mut members = definition.members();
    members
        .all(|(key, node)| known.contains(&key) || key == "description" || node.as_str().is_none())
}

fn fragment(name: &str, definition: &Node) -> Diagnostic {
    let message = "the server has neither `command` nor `url`, so Codex refuses to start for \
                   anyone whose own config does not define it";
    let fix = "Add the server's `command` or `url`";
    Diagnostic::new(Code::NeedsUserConfig, &definition.at, message, fix).server(name)
}
