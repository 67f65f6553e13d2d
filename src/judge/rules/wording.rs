//! Wording that the messages of several rules share.

use indexmap::IndexSet;

const MAX_NAMED: usize = 4;

/// "`a`, `b` and `c`", or the first few and a count. `None` if there are no names.
pub fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: IndexSet<&str> = names.collect();
    let mut parts: Vec<_> = names.iter().take(MAX_NAMED).map(|name| format!("`{name}`")).collect();
    if names.len() > MAX_NAMED {
        parts.push(format!("{} more", names.len() - MAX_NAMED));
    }
    let last = parts.pop()?;
    Some(if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) })
}
