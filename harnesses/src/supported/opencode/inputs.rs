//! The files and variables that a definition's placeholders draw on.

use super::places::Places;
use super::profile::NAME;
use super::templates::{Input, Templates};
use crate::document::{Code, Diagnostic, Node};
use crate::model::entry::{Entry, Scope};
use crate::reading::Reading;

/// An entry that holds its definition as it was written. The mask learns what that expands to.
pub fn entry(
    reading: &mut Reading,
    templates: &Templates,
    name: &str,
    scope: Scope,
    definition: &Node,
) -> Entry {
    if templates.uses_in(definition).next().is_some() {
        reading.remember_definition(definition);
    }
    Entry::new(name, scope, &templates.restore(definition))
}

/// Records the files and variables that the entry draws on, and reports unset variables.
pub fn follow(
    reading: &mut Reading,
    templates: &Templates,
    places: &Places,
    entry: &mut Entry,
    definition: &Node,
) {
    let mut uses: Vec<_> = templates.uses_in(definition).collect();
    uses.sort_by_key(|found| &found.at);
    for found in uses {
        match &found.input {
            Input::Variable { path: Some(path), .. } => {
                entry.shaped_by_project |= places.is_in_project(path)
            }
            Input::File(path) => {
                entry.sources.insert(path.as_path().into());
                entry.shaped_by_project |= places.is_in_project(path);
            }
            Input::Missing(path) => {
                entry.shaped_by_project |= places.is_in_project(path);
                let message = "this `{file:}` names no file, so the placeholder becomes empty";
                let fix = "Create the file, or remove the placeholder";
                let problem = Diagnostic::new(Code::UnsetVariable, &found.at, message, fix);
                if entry.loads() {
                    reading.report(problem.server(&entry.name));
                }
            }
            Input::Unreadable(stop) => entry.stop_loading(stop.clone()),
            // If the variable is set after all, the placeholder had a default, which another
            // rule reports.
            Input::Unset(name) if entry.loads() && reading.host.env.get(name).is_none() => {
                let otherwise = format!("use `{{file:path}}`; {NAME} reads no `.env` file");
                let outcome = "the placeholder becomes empty";
                let problem = Diagnostic::unset_variable(name, &found.at, outcome, &otherwise);
                reading.report(problem.server(&entry.name));
            }
            Input::Unset(_) | Input::Variable { .. } => {}
        }
    }
}
