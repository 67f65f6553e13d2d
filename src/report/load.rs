//! The one loader of stored reports. Unknown fields are skipped, and every string is masked again as
//! it is read.

use harnesses::document::JsonSize;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;

use super::installed::Installed;
use super::lint::Lint;
use super::{SCHEMA_VERSION, size};

/// A tool definition can be nested 127 levels deep, and lies a few levels down in its report.
pub const MAX_DEPTH: usize = 160;

pub enum Stored {
    Installed(Box<Installed>),
    Lint(Box<Lint>),
    /// What `--all-projects` and `--all-users` write.
    Survey(Vec<Installed>),
}

/// Why a document is not a usable report. The parser's own messages may quote the input.
pub enum Unusable {
    /// Holds the limit that was exceeded, as a noun phrase.
    TooLarge(&'static str),
    TooDeep,
    NotJson(serde_json::Error),
    NoVersion,
    UnknownVersion(u64),
    /// It is another command's report.
    OtherKind,
    Damaged(serde_json::Error),
}

/// The fields that tell the kinds of report apart.
#[derive(Deserialize)]
struct Header {
    schema_version: Option<u64>,
    reports: Option<IgnoredAny>,
    machine: Option<IgnoredAny>,
    summary: Option<IgnoredAny>,
    tools: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Survey {
    reports: Vec<Installed>,
}

/// Each JSON document in `text`, up to the first that is not well formed.
pub fn documents(text: &[u8]) -> Vec<Result<Stored, Unusable>> {
    // A fleet's usual file is read in one pass, where the steps below take four.
    if text.len() <= size::ALWAYS_FITS_BYTES
        && let Ok(report) = serde_json::from_slice::<Box<Installed>>(text)
        && (1..=SCHEMA_VERSION).contains(&report.schema_version)
    {
        return vec![Ok(Stored::Installed(report))];
    }
    let whole = JsonSize::of(text);
    if whole.depth > MAX_DEPTH {
        return vec![Err(Unusable::TooDeep)];
    } else if let Some(limit) = size::exceeded_limit(text, whole) {
        return vec![Err(Unusable::TooLarge(limit))];
    }
    let mut stream = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    let (mut documents, mut start) = (Vec::new(), 0);
    while let Some(next) = stream.next() {
        let end = stream.byte_offset();
        documents.push(next.map_err(Unusable::NotJson).and_then(|_| document(&text[start..end])));
        start = end;
    }
    documents
}

fn document(text: &[u8]) -> Result<Stored, Unusable> {
    let header: Header = parse(text).map_err(|_| Unusable::NoVersion)?;
    match header.schema_version.ok_or(Unusable::NoVersion)? {
        version if version == 0 || version > SCHEMA_VERSION.into() => {
            Err(Unusable::UnknownVersion(version))
        }
        _ if header.reports.is_some() => {
            parse(text).map(|survey: Survey| Stored::Survey(survey.reports))
        }
        _ if header.machine.is_some() => parse(text).map(Stored::Installed),
        _ if header.summary.and(header.tools).is_some() => parse(text).map(Stored::Lint),
        _ => Err(Unusable::OtherKind),
    }
}

fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, Unusable> {
    let mut input = serde_json::Deserializer::from_slice(text);
    input.disable_recursion_limit();
    T::deserialize(&mut input).map_err(|error| match error.classify() {
        Category::Data => Unusable::Damaged(error),
        _ => Unusable::NotJson(error),
    })
}
