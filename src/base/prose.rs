//! Numbers, lists and names, worded alike in every message and report.

use super::redact::{Safe, safe};

/// With commas between the thousands.
pub fn number(value: usize) -> Safe {
    if value < 1000 {
        safe!("{}", value)
    } else {
        safe!("{},{:03}", number(value / 1000), value % 1000)
    }
}

/// Unknown is never shown as zero.
pub fn known(value: Option<usize>) -> Safe {
    value.map_or("?".into(), number)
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

/// What people call the harness with this id. A stored report may name one that is not known here.
pub fn harness_name(id: &Safe) -> Safe {
    let mut profiles = harnesses::all().into_iter().map(|harness| harness.profile());
    profiles.find(|it| it.id == id.as_str()).map_or(id.clone(), |it| it.name.into())
}

/// Whether a name from outside means itself in a command that we suggest, also as a glob.
pub fn is_safe_to_paste(name: &str) -> bool {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.:@/".contains(it);
    name.len() <= 80 && name.chars().all(is_plain)
}
