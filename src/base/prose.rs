//! Numbers, lists and names, worded alike in every message and report.

use jiff::Timestamp;

use super::redact::{Safe, safe};

/// Formats a number with commas between the thousands.
pub fn number(value: usize) -> Safe {
    if value < 1000 {
        safe!("{}", value)
    } else {
        safe!("{},{:03}", number(value / 1000), value % 1000)
    }
}

/// Shows an unknown count as `?`, so that it is not taken for zero.
pub fn known(value: Option<usize>) -> Safe {
    value.map_or("?".into(), number)
}

/// Rounds a token figure to three digits, since every such figure is an estimate.
pub fn rounded(tokens: usize) -> Safe {
    let unit = 10_usize.pow(tokens.checked_ilog10().unwrap_or(0).saturating_sub(2));
    number(tokens.saturating_add(unit / 2) / unit * unit)
}

/// A token figure in a table: "~12,300", "0", or "?" if it is not known.
pub fn estimate(tokens: impl Into<Option<usize>>) -> Safe {
    match tokens.into() {
        Some(tokens @ 1..) => safe!("~{}", rounded(tokens)),
        other => known(other),
    }
}

/// A token figure in a sentence: "about 12,300 tokens".
pub fn about_tokens(tokens: usize) -> Safe {
    if tokens < 2 { counted(tokens, "token") } else { safe!("about {} tokens", rounded(tokens)) }
}

/// "1 tool", "2 tools".
pub fn counted(count: usize, noun: &'static str) -> Safe {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        _ if count == 1 => safe!("1 {}", noun),
        Some(stem) => safe!("{} {}ies", number(count), stem),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => {
            safe!("{} {}es", number(count), noun)
        }
        None => safe!("{} {}s", number(count), noun),
    }
}

/// A name for a command that a user will paste, or `NAME` if it is not safe there.
pub fn pasted(name: &Safe) -> Safe {
    if is_safe_to_paste(name.as_str()) { name.clone() } else { "NAME".into() }
}

/// How long before `now` something happened: "just now", "5 minutes ago", "2 days ago".
pub fn ago(then: Timestamp, now: Timestamp) -> Safe {
    match usize::try_from(now.duration_since(then).as_mins()).unwrap_or(0) {
        0 => "just now".into(),
        minutes @ ..60 => safe!("{} ago", counted(minutes, "minute")),
        minutes @ ..2880 => safe!("{} ago", counted(minutes / 60, "hour")),
        minutes => safe!("{} ago", counted(minutes / 1440, "day")),
    }
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[Safe]) -> Safe {
    match items {
        [rest @ .., last] if !rest.is_empty() => safe!("{} and {}", Safe::join(rest, ", "), last),
        _ => Safe::join(items, ""),
    }
}

/// "a, b and 7 more": at most `shown` of the items.
pub fn some_of(items: &[Safe], shown: usize) -> Safe {
    let rest = (items.len() > shown).then(|| safe!("{} more", number(items.len() - shown)));
    listed(&items.iter().take(shown).cloned().chain(rest).collect::<Vec<_>>())
}

/// The display name for a harness id. An unknown id, which a stored report may hold, is kept.
pub fn harness_name(id: &Safe) -> Safe {
    let harness = harnesses::all().into_iter().find(|harness| harness.profile().id == id.as_str());
    harness.map_or(id.clone(), |harness| harness.profile().name.into())
}

/// Whether an untrusted name can go into a suggested command without shell or glob escaping.
pub fn is_safe_to_paste(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.:@/".contains(c);
    name.len() <= 80 && name.chars().all(is_plain)
}
