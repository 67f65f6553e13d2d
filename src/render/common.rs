//! Wording that the views of several commands share.

use super::Detail;
use crate::base::redact::Safe;

pub const ESTIMATES: &str = "Tokens are estimates for each harness's model.";

/// How every short report says where the rest is.
pub fn see_the_rest(detail: Detail) -> Option<Safe> {
    (!detail.is_all()).then(|| "`--verbose` shows the rest.".into())
}

pub fn last_lines(log: &Safe, count: usize) -> Safe {
    Safe::join(log.lines().skip(log.lines().count().saturating_sub(count)), "\n")
}
