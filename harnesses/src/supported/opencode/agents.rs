//! Agents and commands that are written as Markdown files in a config folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::front_matter;
use super::profile::NAME;
use super::schema::{self, AGENT, COMMAND_FILE};
use super::settings::{Layer, as_primary};
use crate::document::{self, Code, Diagnostic, Location, Node};
use crate::reading::shape::Shape;
use crate::reading::{Consequence, Reading};

/// Returns a layer of the folder's agents and one of its modes. Commands are read only because an
/// invalid one keeps OpenCode from starting.
pub fn read_folder(reading: &mut Reading, folder: &Path) -> Vec<Layer> {
    if !reading.host.may_exist(folder) {
        return Vec::new();
    }
    for (_, command) in front_matters(reading, folder, ["command", "commands"]) {
        validate(reading, &COMMAND_FILE, &command);
    }
    let mut agents = front_matters(reading, folder, ["agent", "agents"]);
    agents.retain(|(_, agent)| validate(reading, &AGENT, agent));
    let mut modes = front_matters(reading, folder, ["mode", "modes"]);
    modes.retain(|(name, mode)| !name.contains('/') && schema::accepts(&AGENT, mode));
    modes.iter_mut().for_each(|(_, mode)| *mode = as_primary(mode));
    [agents, modes].into_iter().map(|found| layer(folder, found)).collect()
}

fn layer(folder: &Path, agents: Vec<(String, Node)>) -> Layer {
    let renamed = |(name, agent): (String, Node)| {
        (agent.get("name").and_then(Node::as_text).unwrap_or(name), agent)
    };
    let agents = Node::table(Location::file(folder), agents.into_iter().map(renamed).collect());
    Layer { root: Node::holding("agent", agents), file: None }
}

/// Whether `node` has the shape. If not, OpenCode refuses to start, which is reported.
fn validate(reading: &mut Reading, shape: &Shape, node: &Node) -> bool {
    let Some(fault) = schema::fault(shape, &[], node) else { return true };
    reading.reject(&fault, Consequence::RefusesToStart);
    false
}

/// The front matter of each Markdown file, named by its path below the subfolder without `.md`.
pub fn front_matters(
    reading: &mut Reading,
    folder: &Path,
    subfolders: [&str; 2],
) -> Vec<(String, Node)> {
    let mut found = Vec::new();
    for base in subfolders.map(|name| folder.join(name)) {
        for file in markdown_files(reading, &base) {
            let name = file.strip_prefix(&base).unwrap_or(&file).with_extension("");
            let name = name.to_string_lossy().replace('\\', "/");
            found.extend(read(reading, &file).map(|node| (name, node)));
        }
    }
    found
}

fn read(reading: &mut Reading, file: &Path) -> Option<Node> {
    let bytes = reading.side_file(file)?;
    let text = document::text_of(&bytes);
    let parsed = front_matter::parse(file, &text);
    let at = Location::file(file);
    if parsed.is_none() && ["\ntools:", "\npermission:"].iter().any(|key| text.contains(key)) {
        let message =
            format!("{NAME} cannot parse the front matter, so its tool rules do not apply");
        let fix = "Correct the YAML; a key that starts with `*` needs quotes";
        reading.report(Diagnostic::new(Code::IgnoredKey, &at, message, fix));
    }
    Some(parsed.unwrap_or_else(|| Node::empty_table(at)))
}

/// Follows links, and enters each folder once.
fn markdown_files(reading: &mut Reading, base: &Path) -> Vec<PathBuf> {
    /// A link to a folder high up must not make the search endless.
    const MAX_FOLDERS: usize = 1000;
    let (host, mut files, mut entered) = (reading.host, Vec::new(), HashSet::new());
    let mut pending = vec![base.to_owned()];
    while let Some(path) = pending.pop() {
        if !host.may_exist(&path) {
            continue;
        }
        if host.is_file(&path) {
            files.extend(path.extension().is_some_and(|ending| ending == "md").then_some(path));
        } else if entered.len() < MAX_FOLDERS && entered.insert(host.files.real_path(&path)) {
            pending.extend(reading.list(&path).into_iter().rev());
        }
    }
    files
}
