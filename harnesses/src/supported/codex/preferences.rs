//! TOML that a device manager pushes as macOS managed preferences.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::document::{Diagnostic, Document, Node, Syntax};
use crate::reading::Reading;

const FILE: &str = "com.openai.codex.plist";

/// The document under `key`. A profile for the user beats one for the whole machine.
pub fn load(reading: &mut Reading, key: &str) -> Option<Document> {
    reading.host.managed_preferences(FILE).into_iter().find_map(|file| {
        let profile = reading.load_if_present(&file, Syntax::PropertyList)?;
        match profile.fault {
            Some(fault) => Some(Document::failed(fault)),
            None => Some(decode(reading, key, profile.root.get(key)?)),
        }
    })
}

fn decode(reading: &mut Reading, key: &str, value: &Node) -> Document {
    match value.as_str().and_then(|text| STANDARD.decode(text.trim()).ok()) {
        Some(toml) => reading.parse(&value.at.path, &toml, Syntax::Toml),
        None => {
            let fix = "Ask your administrator to correct the configuration profile";
            Document::failed(Diagnostic::malformed(
                &value.at,
                format!("a `{key}` that is not base64"),
                fix,
            ))
        }
    }
}
