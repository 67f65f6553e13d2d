//! "Did you mean ...?"

/// Up to three names in `known` of which `typed` is a typo, a part or a reordering, closest first.
pub fn near_misses<'k>(typed: &str, known: impl IntoIterator<Item = &'k str>) -> Vec<&'k str> {
    let typed = typed.to_lowercase();
    let closeness = |candidate: &'k str| {
        let lower = candidate.to_lowercase();
        if lower.len().max(typed.len()) > 256 {
            return None;
        }
        let distance = strsim::osa_distance(&typed, &lower);
        let is_part = typed.len() >= 3 && lower.contains(&typed);
        let is_reordered = sorted_words(&typed) == sorted_words(&lower);
        (distance <= (typed.len() / 3).clamp(1, 3) || is_part || is_reordered)
            .then_some((distance, candidate))
    };
    let mut close: Vec<_> = known.into_iter().filter_map(closeness).collect();
    close.sort_unstable();
    close.dedup();
    close.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

fn sorted_words(name: &str) -> Vec<&str> {
    let mut words: Vec<&str> = name.split(['-', '_']).collect();
    words.sort_unstable();
    words
}

/// "Did you mean `a` or `b`?", if anything is close.
pub fn did_you_mean<'k>(typed: &str, known: impl IntoIterator<Item = &'k str>) -> Option<String> {
    let close = near_misses(typed, known);
    (!close.is_empty()).then(|| format!("Did you mean `{}`?", close.join("` or `")))
}
