//! From bytes to reports, or to the reason why not. serde's own messages quote their input, so none
//! is passed on.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::stored::Stored;
use crate::report::{SCHEMA_VERSION, size};

/// A report from further ahead would stay the newest, and never go stale.
const CLOCK_SLACK_SECONDS: i64 = 86_400;

const FOREIGN: &str = "it is not a report of `toolscore installed`";
const NEWER: &str = "it has a newer schema, so upgrade toolscore here";
const DAMAGED: &str = "a field is missing or of the wrong type";

type Parsed = Result<Stored, &'static str>;

/// What tells the kinds of document apart.
#[derive(Deserialize)]
struct Head {
    schema_version: u64,
    machine: Option<IgnoredAny>,
    reports: Option<IgnoredAny>,
}

/// What `--all-projects` and `--all-users` write.
#[derive(Deserialize)]
struct Survey {
    reports: Vec<Stored>,
}

/// Every report in `text`. Nothing is read past broken JSON. `now` is in Unix seconds.
pub fn reports(mut text: &[u8], now: i64) -> Vec<Parsed> {
    if size::limit_passed(text).is_some() {
        return vec![Err("it is over the limit of 4 million values, or of 200 MiB for its tools")];
    }
    let mut found = Vec::new();
    while !text.is_empty() {
        let (reports, rest) = document(text);
        match reports {
            Ok(reports) => found.extend(reports.into_iter().map(|report| checked(report, now))),
            Err(cause) => found.push(Err(cause)),
        }
        text = rest.trim_ascii_start();
    }
    found
}

/// The reports of the first document, and the text after it. The usual kind is parsed only once.
fn document(text: &[u8]) -> (Result<Vec<Stored>, &'static str>, &[u8]) {
    if let Some((report, rest)) = first(text) {
        return (Ok(vec![report]), rest);
    }
    let Some((head, rest)) = first::<Head>(text) else { return (Err(why_headless(text)), &[]) };
    let reports = match head {
        Head { schema_version, .. } if schema_version > SCHEMA_VERSION.into() => Err(NEWER),
        Head { machine: Some(_), .. } => Err(DAMAGED),
        Head { reports: None, .. } => Err(FOREIGN),
        Head { reports: Some(_), .. } => match first::<Survey>(text) {
            Some((survey, _)) if survey.reports.is_empty() => Err("it covers no project"),
            Some((survey, _)) => Ok(survey.reports),
            None => Err(DAMAGED),
        },
    };
    (reports, rest)
}

fn first<T: DeserializeOwned>(text: &[u8]) -> Option<(T, &[u8])> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, text.get(values.byte_offset()..)?))
}

fn why_headless(text: &[u8]) -> &'static str {
    match text {
        _ if first::<IgnoredAny>(text).is_some() => FOREIGN,
        [b'{', ..] => "it is cut short, or its JSON is broken",
        _ => "it is not JSON",
    }
}

fn checked(report: Stored, now: i64) -> Parsed {
    match report.schema_version {
        0 => Err(FOREIGN),
        version if version > SCHEMA_VERSION => Err(NEWER),
        _ if report.generated_at.0 > now + CLOCK_SLACK_SECONDS => {
            Err("it is dated over a day ahead, so a clock is wrong")
        }
        _ => Ok(report),
    }
}
