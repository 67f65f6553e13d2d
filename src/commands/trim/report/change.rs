//! One thing for the user to do.

use harnesses::document::{FileFormat, merge_patch};
use harnesses::model::edit::Edit;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::base::redact::{Mask, REDACTED, Safe, SafeJson};
use crate::commands::trim::snippet;

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    /// Keys to lay over a file, which may not exist yet.
    Merge {
        path: Safe,
        format: Syntax,
        /// Objects merge key by key, with new keys last. Anything else replaces what is there, so a list holds its present items too.
        patch: SafeJson,
        /// The patch in the file's own syntax.
        snippet: Safe,
        /// Some of its text was masked or escaped, and has to be taken from the original instead.
        masked: bool,
    },
    /// What to do where no file setting serves.
    Step { step: Safe },
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Json,
    Toml,
}

impl Change {
    pub fn new(edit: &Edit, mask: &Mask) -> Self {
        let (path, plain) = match edit {
            Edit::Patch { path, patches } => (path, &merge_patch(patches)),
            Edit::Step(step) | Edit::Suggestion { step, .. } => {
                return Self::Step { step: mask.line(step) };
            }
        };
        let format = FileFormat::of(path);
        let patch = mask.json(screened(plain, mask));
        let snippet = mask.text(&snippet::write(format, patch.value()));
        Self::Merge {
            path: mask.path(path),
            format: if format == FileFormat::Toml { Syntax::Toml } else { Syntax::Json },
            masked: patch.value() != plain || snippet.as_str().contains(REDACTED),
            patch,
            snippet,
        }
    }
}

/// A list repeats the user's own rules, and one such as `Bash(...)` can hold a secret that the mask
/// has not learnt. Plain names are not searched, since a hash in one would look like a secret.
fn screened(patch: &Value, mask: &Mask) -> Value {
    match patch {
        Value::String(text) if text.contains(['(', ' ']) => mask.free_text(text).as_str().into(),
        Value::Array(items) => items.iter().map(|item| screened(item, mask)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| (key, screened(member, mask))).collect()
        }
        other => other.clone(),
    }
}
