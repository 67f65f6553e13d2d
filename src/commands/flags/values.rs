//! Parsers for the values that several flags take.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::commands::trim::Budget;

type Parsed<T> = Result<T, &'static str>;

const DAY: f64 = 86_400.0;
const UNITS: [(char, f64); 5] =
    [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', DAY), ('w', 7.0 * DAY)];

/// Parses a number and a unit into seconds.
fn with_unit(text: &str) -> Option<f64> {
    UNITS
        .into_iter()
        .find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds))
}

pub fn timeout(text: &str) -> Parsed<Duration> {
    let seconds = with_unit(text).or(text.parse().ok()).filter(|it| *it > 0.0 && *it <= DAY);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, up to a day")
}

/// Returns the age in seconds.
pub fn age(text: &str) -> Parsed<i64> {
    let seconds = with_unit(text).filter(|it| it.is_finite() && *it >= 0.0);
    seconds.map(|it| it as i64).ok_or("give a number and a unit (s, m, h, d or w), such as 7d")
}

/// An age such as `30d`, a date, or a time in RFC 3339.
pub fn moment(text: &str) -> Parsed<Timestamp> {
    let by_age = || Timestamp::now().checked_sub(SignedDuration::from_secs(age(text).ok()?)).ok();
    let by_date = || format!("{text}T00:00:00Z").parse().ok();
    text.parse()
        .ok()
        .or_else(by_date)
        .or_else(by_age)
        .ok_or("give an age such as 30d, or a date such as 2026-11-30")
}

/// Accepts `20000`, `20k`, and `20,000` as reports write it.
pub fn tokens(text: &str) -> Parsed<usize> {
    let (digits, scale) = text.strip_suffix(['k', 'K']).map_or((text, 1), |digits| (digits, 1000));
    let mut groups = digits.split([',', '_']).skip(1);
    let count = digits.replace([',', '_'], "").parse::<usize>().ok();
    let count = count.filter(|_| groups.all(|group| group.len() == 3));
    let scaled = count.and_then(|count| count.checked_mul(scale));
    scaled.ok_or("give a whole number, such as 20000 or 20k")
}

pub fn budget(text: &str) -> Parsed<Budget> {
    let budget = match text.strip_suffix('%') {
        Some(share) => share.parse().ok().filter(|percent| *percent <= 100).map(Budget::Percent),
        None => tokens(text).ok().map(Budget::Tokens),
    };
    budget.ok_or("give a whole number, such as 20000 or 20k, or a share up to 100%")
}
