//! Fixes that write a misspelt key, or another harness's, as this harness does.

use super::vocabulary::{Purpose, is_typo_of, purpose_of, simplified};
use crate::document::{Fix, Node, Operation, Patch};

/// Keys that take the same value with the same meaning, as [`simplified`] spells them.
const SYNONYMS: [&[&str]; 7] = [
    &["args", "arguments"],
    &["env", "environment"],
    &["cwd", "workingdirectory", "workingdir"],
    &["headers", "httpheaders"],
    &["url", "serverurl"],
    &["includetools", "enabledtools"],
    &["excludetools", "disabledtools"],
];

/// The fix for a definition that lacks its command or URL because of how that key is spelt.
pub fn misspelt_target(definition: &Node) -> Option<Fix> {
    const KEYS: [&str; 4] = ["command", "url", "httpUrl", "serverUrl"];
    definition.members().find_map(|(key, _)| {
        let meant = match key {
            "command" | "url" => return None,
            "httpUrl" | "serverUrl" => "url",
            _ => KEYS.into_iter().find(|known| is_typo_of(key, known))?,
        };
        Some(respelling(definition, key, meant))
    })
}

/// The fix for a member `key` that was meant to be `known`. It has no patch if the new key would
/// approve, switch on or pass on something, since that is for the user to decide.
pub(super) fn respelling(definition: &Node, key: &str, known: &str) -> Fix {
    use Purpose::{AutoApprove, EnvFile, Switch};
    let needs_consent = matches!(purpose_of(known), Some(AutoApprove | EnvFile | Switch))
        || simplified(known).contains("envvar");
    Fix::with(format!("Write `{known}`"), rename(definition, key, known).filter(|_| !needs_consent))
}

/// The patches that turn another harness's `key` into the one among `read` that means the same.
pub(super) fn translation(definition: &Node, key: &str, read: &[&str]) -> Vec<Patch> {
    let opposite = match (key, definition.flag(key)) {
        ("disabled", Some(true)) => Some(("enabled", false)),
        ("enabled", Some(false)) => Some(("disabled", true)),
        _ => None,
    };
    if let Some((known, off)) = opposite.filter(|(known, _)| read.contains(known)) {
        let renamed = rename(definition, key, known);
        return renamed
            .into_iter()
            .flat_map(|renamed| [renamed, Patch::member(&definition.at, known, off)])
            .collect();
    }
    let synonyms = SYNONYMS.iter().find(|words| words.contains(&simplified(key).as_str()));
    let known = synonyms
        .and_then(|words| read.iter().find(|known| words.contains(&simplified(known).as_str())));
    Vec::from_iter(known.and_then(|known| rename(definition, key, known)))
}

fn rename(definition: &Node, key: &str, known: &str) -> Option<Patch> {
    let member = definition.get(key).filter(|_| definition.get(known).is_none())?;
    // A reader may have moved the member here from under another key.
    Some(Patch::at(&member.at, Operation::Rename(known.to_owned())))
        .filter(|patch| patch.keys.last() == Some(&key.into()))
}
