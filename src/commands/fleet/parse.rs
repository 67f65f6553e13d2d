//! Parses a chunk of text into `installed` reports. The causes of failure never quote the input.

use crate::report::installed::Installed;
use crate::report::load::{self, Stored, Unusable};

/// A report dated further ahead than this is refused, since it would never go stale.
const MAX_CLOCK_SKEW_SECONDS: i64 = 86_400;

const NOT_A_REPORT: &str = "it is not a report of `toolscore installed`";
const DAMAGED: &str = "a field is missing or of the wrong type";

/// `now` is in Unix seconds.
pub fn reports(text: &[u8], now: i64) -> Vec<Result<Installed, &'static str>> {
    let reports = |document| match document {
        Ok(Stored::Installed(report)) => vec![check_date(*report, now)],
        Ok(Stored::Survey(reports)) if reports.is_empty() => vec![Err("it covers no project")],
        Ok(Stored::Survey(reports)) => {
            reports.into_iter().map(|report| check_date(report, now)).collect()
        }
        Ok(Stored::Lint(_)) => vec![Err(NOT_A_REPORT)],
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
        Unusable::NoVersion | Unusable::UnknownVersion(0) | Unusable::OtherKind => NOT_A_REPORT,
        Unusable::UnknownVersion(_) => "it has a newer schema, so upgrade toolscore here",
        Unusable::Damaged(_) => DAMAGED,
    }
}

fn check_date(report: Installed, now: i64) -> Result<Installed, &'static str> {
    match report.time().ok_or(DAMAGED)?.as_second() > now + MAX_CLOCK_SKEW_SECONDS {
        true => Err("it is dated over a day ahead, so a clock is wrong"),
        false => Ok(report),
    }
}
