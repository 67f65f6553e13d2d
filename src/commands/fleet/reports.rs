//! The `installed` reports in a chunk of text, or why there is none. No cause quotes the input.

use crate::report::installed::Installed;
use crate::report::load::{self, Stored, Unusable};

/// A report from further ahead would stay the newest, and never go stale.
const CLOCK_SLACK_SECONDS: i64 = 86_400;

const FOREIGN: &str = "it is not a report of `toolscore installed`";
const DAMAGED: &str = "a field is missing or of the wrong type";

/// `now` is in Unix seconds.
pub fn in_text(text: &[u8], now: i64) -> Vec<Result<Installed, &'static str>> {
    let reports = |document| match document {
        Ok(Stored::Installed(report)) => vec![dated(*report, now)],
        Ok(Stored::Survey(reports)) if reports.is_empty() => vec![Err("it covers no project")],
        Ok(Stored::Survey(reports)) => {
            reports.into_iter().map(|report| dated(report, now)).collect()
        }
        Ok(Stored::Lint(_)) => vec![Err(FOREIGN)],
        Err(unusable) => vec![Err(cause(&unusable, text))],
    };
    load::documents(text).into_iter().flat_map(reports).collect()
}

fn cause(unusable: &Unusable, text: &[u8]) -> &'static str {
    match unusable {
        Unusable::TooLarge(_) => {
            "it is over the limit of 4 million values, or of 200 MiB for its tools"
        }
        Unusable::NotJson(_) | Unusable::TooDeep if text.starts_with(b"{") => {
            "it is cut short, or its JSON is broken"
        }
        Unusable::NotJson(_) | Unusable::TooDeep => "it is not JSON",
        Unusable::NoVersion | Unusable::UnknownVersion(0) | Unusable::OtherKind => FOREIGN,
        Unusable::UnknownVersion(_) => "it has a newer schema, so upgrade toolscore here",
        Unusable::Damaged(_) => DAMAGED,
    }
}

fn dated(report: Installed, now: i64) -> Result<Installed, &'static str> {
    match report.time().ok_or(DAMAGED)?.as_second() > now + CLOCK_SLACK_SECONDS {
        true => Err("it is dated over a day ahead, so a clock is wrong"),
        false => Ok(report),
    }
}
