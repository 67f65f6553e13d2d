//! The server names a variable that it lacks. Its word alone is no reason to hand it a secret, so
//! the advice says who asked.

use harnesses::model::placeholder::is_name_character;
use indexmap::IndexSet;

use crate::audit::diagnosis::evidence::has_any;
use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};
use crate::base::redact::Safe;

const LACKING: [&str; 19] = [
    "not set",
    "unset",
    "missing",
    "require",
    "must be",
    "must set",
    "please set",
    "not defined",
    "undefined",
    "keyerror",
    "not provided",
    "not configured",
    "not found",
    "please provide",
    "no ",
    "without",
    "need",
    "set the ",
    "is empty",
];
/// The starts of error codes, which are spelt like variables.
const CODES: [&str; 5] = ["ERR_", "MODULE_", "UNABLE_", "CERT", "SELF_SIGNED"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (_, process) = evidence.local()?;
    let mut asked = all(evidence);
    asked.retain(|(name, _)| process.env.get(name).is_none());
    let withheld = asked.iter().find(|(name, _)| evidence.withholds(name));
    let Some((_, line)) = withheld else {
        // A warning about an optional setting is not why a server fails.
        let error = evidence.failed()?.error_line.as_ref();
        let is_error = |line: &Safe| {
            error.is_none_or(|error| error == line)
                || !has_any(line, &["warn", "optional", "default", "info"])
        };
        let (name, line) =
            asked.iter().find(|(name, line)| name.contains('_') && is_error(line))?;
        let message = format!("the server asks for `{name}`, which is not set");
        let fix =
            format!("Give the server `{name}`, in its entry's `{}`", evidence.launching().env_key);
        return Some(Diagnosis::fails(message, fix).shown_by(line.clone()));
    };
    let harness = evidence.harness_name();
    // One line often asks for several, and the server would fail again without the others.
    let together = asked.iter().filter(|(name, other)| other == line && evidence.withholds(name));
    let names: IndexSet<&str> = together.map(|(name, _)| name.as_str()).collect();
    let names = Vec::from_iter(names);
    let (shown, (is, it)) =
        (names.join("` and `"), if names.len() > 1 { ("are", "them") } else { ("is", "it") });
    let message = format!(
        "the server asks for `{shown}`, which {is} set here, but {harness} does not pass {it} on"
    );
    let advice = evidence.harness.inheritance_advice(evidence.entry, &names);
    let fix = format!("{advice}, if you trust the server with {it}");
    let diagnosis = match evidence.failed() {
        Some(_) => Diagnosis::fails(message, fix),
        None => Diagnosis::impairs(Kind::WithheldVariable, message, fix),
    };
    Some(diagnosis.shown_by(line.clone()))
}

/// Each name that the server says it lacks, with the line that says so.
pub fn all(evidence: &Evidence) -> Vec<(String, Safe)> {
    let lines: Vec<Safe> = evidence.output().collect();
    let mut asked = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        // Validators put the name on one line, and its fault on the next.
        let is_explained_next = !line.as_str().contains(' ')
            && lines.get(index + 1).is_some_and(|next| has_any(next, &["field required"]));
        if has_any(line, &LACKING) || is_explained_next {
            let names =
                line.as_str().split(|c| !is_name_character(c)).filter(|word| is_variable(word));
            asked.extend(names.map(|name| (name.to_owned(), line.clone())));
        }
    }
    asked
}

fn is_variable(word: &str) -> bool {
    (4..=64).contains(&word.len())
        && word.starts_with(|c: char| c.is_ascii_uppercase())
        && !word.contains(char::is_lowercase)
        && !["DEBUG", "INFO", "WARN", "ERROR"].contains(&word)
        && !CODES.iter().any(|start| word.starts_with(start))
}
