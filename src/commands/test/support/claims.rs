//! What a vendor says of its service, from `--support FILE`. Nothing checks it, so it is only
//! shown.

use std::path::Path;

use serde_json::Value;

use crate::base::error::Result;
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::test::json_file::JsonFile;
use crate::commands::test::part::Check;

const KEYS: [&str; 3] = ["sla", "certifications", "regions"];
const SHAPE: &str = r#"Give --support a JSON file such as {"sla": "99.9%", "certifications": ["SOC 2"], "regions": ["eu"]}"#;

/// No error quotes a value.
pub fn read(path: &Path, mask: &Mask) -> Result<Vec<Check>> {
    let file = JsonFile { path, advice: SHAPE };
    let claims = file.read()?;
    if claims.is_empty() {
        return Err(file.refusal("it has no claims"));
    }
    let show = |(key, value): (&String, &Value)| -> Result<Check> {
        let id = KEYS.into_iter().find(|known| *known == key.as_str());
        let id = id.ok_or_else(|| file.refusal(format!("`{key}` is not a known key")))?;
        let claim = words(value, mask);
        let claim =
            claim.ok_or_else(|| file.refusal(format!("`{id}` is not text or a list of texts")))?;
        Ok(Check::shown(id, safe!("{} (the vendor's claim)", claim.cut(300))))
    };
    claims.iter().map(show).collect()
}

fn words(value: &Value, mask: &Mask) -> Option<Safe> {
    let word = |value: &Value| match value {
        Value::String(text) => Some(mask.line(text)),
        Value::Number(number) => Some(mask.line(&number.to_string())),
        _ => None,
    };
    match value {
        Value::Array(items) if items.is_empty() => Some("none".into()),
        Value::Array(items) => {
            Some(Safe::join(items.iter().map(word).collect::<Option<Vec<_>>>()?, ", "))
        }
        _ => word(value),
    }
}
