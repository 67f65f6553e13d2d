//! Reads the two reports, or explains why a file cannot be compared.

use std::path::Path;

use harnesses::document::text_of;

use super::snapshot::Snapshot;
use crate::base::error::{Error, Result};
use crate::base::input::{self, name};
use crate::report::SCHEMA_VERSION;
use crate::report::load::{self, MAX_DEPTH, Stored, Unusable};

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
    snapshot_of(&text_of(&bytes))
        .map_err(|error| Error::new(format!("{} {}", name(path), error.message), error.advice))
}

/// The caller puts the file's name in front of an error's message.
fn snapshot_of(text: &str) -> Result<Snapshot> {
    let refusal = |cause: &str| Error::new(cause, HOW_TO_SAVE);
    if text.trim().is_empty() {
        return Err(refusal("is empty"));
    }
    if !text.trim_start().starts_with('{') {
        return Err(refusal("is not a JSON report: it does not start with `{`"));
    }
    let mut documents = load::documents(text.as_bytes()).into_iter();
    let first = documents.next().ok_or_else(|| refusal("is empty"))?.map_err(explain)?;
    match first {
        _ if documents.next().is_some() => {
            Err(refusal("is not valid JSON: trailing characters follow the report"))
        }
        Stored::Installed(report) => Snapshot::of_installed(*report).map_err(refusal),
        Stored::Lint(report) => Ok(Snapshot::of_lint(*report)),
        Stored::Survey(_) => Err(Error::new(
            "is a survey of several projects or users, which diff cannot compare",
            "Save one project's report, without --all-projects or --all-users",
        )),
    }
}

fn explain(unusable: Unusable) -> Error {
    let place =
        |error: &serde_json::Error| format!("line {} column {}", error.line(), error.column());
    let cause = match unusable {
        Unusable::TooLarge(limit) => {
            return Error::new(
                format!("is over {limit}"),
                "Compare reports of fewer servers, with --only",
            );
        }
        Unusable::UnknownVersion(version @ 1..) => {
            let cause = format!(
                "has the newer schema version {version}; this toolscore reads {SCHEMA_VERSION}"
            );
            return Error::new(cause, "Upgrade toolscore");
        }
        Unusable::UnknownVersion(0) => {
            "is not a toolscore report: there is no schema version 0".into()
        }
        Unusable::NoVersion => "is not a toolscore report: it has no `schema_version`".into(),
        Unusable::OtherKind => "is not a report of `installed` or `lint`".into(),
        Unusable::TooDeep => format!("is nested deeper than the limit of {MAX_DEPTH}"),
        Unusable::NotJson(error) if error.is_eof() => {
            format!("is cut short: its JSON stops at {}", place(&error))
        }
        Unusable::NotJson(error) => format!("is not valid JSON: {error}"),
        Unusable::Damaged(error) if error.to_string().starts_with("missing field") => {
            format!("is damaged: {error}")
        }
        // The parser's own message would quote the value.
        Unusable::Damaged(error) => {
            format!("is damaged: the value at {} does not belong there", place(&error))
        }
    };
    Error::new(cause, HOW_TO_SAVE)
}
