//! Reads the two files, and says why one is no report that can be compared.

use std::collections::HashMap;
use std::path::Path;

use harnesses::document::{JsonSize, text_of};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;

use super::snapshot::Snapshot;
use super::stored;
use crate::base::error::{Error, Result};
use crate::base::input::{self, name};
use crate::report::{SCHEMA_VERSION, size};

/// A definition can be 127 deep, and lies a few levels down in its report.
const MAX_DEPTH: usize = 160;
const HOW_TO_SAVE: &str = "Save each report with `toolscore --launch --out FILE.json` or `toolscore lint --out FILE.json`";

pub fn read_pair(old: &Path, new: &Path) -> Result<(Snapshot, Snapshot)> {
    if old == "-" && new == "-" {
        return Err(Error::new("stdin can hold only one of the reports", "Give OLD as a file"));
    }
    let (before, after) = (read(old)?, read(new)?);
    if before.command != after.command {
        let message = format!(
            "{} is a report of `{}`, but {} is one of `{}`",
            name(old),
            before.command,
            name(new),
            after.command
        );
        return Err(Error::new(message, "Compare two reports of the same command"));
    }
    Ok((before, after))
}

fn read(path: &Path) -> Result<Snapshot> {
    let bytes = input::read(path)
        .map_err(|error| Error::new(format!("cannot read {}: {error}", name(path)), HOW_TO_SAVE))?;
    if let Some(limit) = size::limit_passed(&bytes) {
        return Err(Error::new(
            format!("{} is over {limit}", name(path)),
            "Compare reports of fewer servers, with --only",
        ));
    }
    snapshot_of(&text_of(&bytes))
        .map_err(|error| Error::new(format!("{} {}", name(path), error.message), error.advice))
}

#[derive(Deserialize)]
struct Versioned {
    schema_version: u64,
}

/// An error's message is what to say after the file's name.
fn snapshot_of(text: &str) -> Result<Snapshot> {
    let refusal = |cause: &str| Error::new(cause, HOW_TO_SAVE);
    if text.trim().is_empty() {
        return Err(refusal("is empty"));
    }
    if !text.trim_start().starts_with('{') {
        return Err(refusal("is not a JSON report: it does not start with `{`"));
    }
    if JsonSize::of(text.as_bytes()).depth > MAX_DEPTH {
        return Err(refusal(&format!("is nested deeper than the limit of {MAX_DEPTH}")));
    }
    let keys: HashMap<String, IgnoredAny> = parse(text)?;
    let has = |wanted: &[&str]| wanted.iter().all(|key| keys.contains_key(*key));
    if !has(&["schema_version"]) {
        return Err(refusal("is not a toolscore report: it has no `schema_version`"));
    }
    match parse::<Versioned>(text)?.schema_version {
        0 => Err(refusal("is not a toolscore report: there is no schema version 0")),
        version if version > u64::from(SCHEMA_VERSION) => Err(Error::new(
            format!(
                "has the newer schema version {version}; this toolscore reads {SCHEMA_VERSION}"
            ),
            "Upgrade toolscore",
        )),
        _ if has(&["reports"]) => Err(Error::new(
            "is a survey of several projects or users, which diff cannot compare",
            "Save one project's report, without --all-projects or --all-users",
        )),
        _ if has(&["harnesses", "servers", "machine"]) => {
            Snapshot::of_installed(parse::<stored::Installed>(text)?).map_err(refusal)
        }
        _ if has(&["summary", "tools"]) => Ok(Snapshot::of_lint(parse::<stored::Lint>(text)?)),
        _ => Err(refusal("is not a report of `installed` or `lint`")),
    }
}

/// Only for text that is not too deep.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut input = serde_json::Deserializer::from_str(text);
    input.disable_recursion_limit();
    let parsed = T::deserialize(&mut input).and_then(|value| input.end().map(|()| value));
    parsed.map_err(|error| {
        let place = format!("line {} column {}", error.line(), error.column());
        let cause = match error.classify() {
            Category::Eof => format!("is cut short: its JSON stops at {place}"),
            Category::Syntax | Category::Io => format!("is not valid JSON: {error}"),
            _ if error.to_string().starts_with("missing field") => format!("is damaged: {error}"),
            // The parser's own message would quote the value.
            Category::Data => format!("is damaged: the value at {place} does not belong there"),
        };
        Error::new(cause, HOW_TO_SAVE)
    })
}
