//! Compares reports that two releases of toolscore made, without taking the upgrade for a change.

use super::snapshot::{ServerKey, Snapshot};
use crate::base::redact::{REDACTED, Safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Needs;
use crate::judge::rules;

/// The rules that a release added, or changed so that they judge the same entry differently.
const REVISED_RULES: &[(&str, &[&str])] = &[(
    "0.2.0",
    &[
        "container-stdin",
        "container-variable",
        "desktop-path",
        "home-path",
        "invalid-entry",
        "invalid-keyword",
        "missing-command",
        "no-tools",
        "sse-transport",
        "stray-flag",
        "timeout-unit",
        "withheld-variable",
        "loaded-twice",
        "lookalike-package",
        "plain-http-credentials",
        "root-combinator",
        "secret-in-definition",
        "server-not-allowed",
        "stand-in-value",
        "unexpanded-placeholder",
        "unpinned-package",
        "unread-file",
        "version-drift",
        "self-promotion",
        "large-definition",
        "destructive-hint-missing",
        "shadows-builtin",
        "text-cut",
        "short-description",
        "unclear-purpose",
        "missing-description",
        "no-return-info",
        "no-usage-guidance",
        "vague-param-name",
        "param-no-description",
        "format-without-example",
        "deep-nesting",
        "large-enum",
        "list-without-limit",
        "hint-contradiction",
        "readonly-hint-missing",
        "heavy-footprint",
        "inconsistent-naming",
        "near-duplicate",
    ],
)];

/// Whether the texts differ only in how much of a word is masked.
pub fn same_but_for_mask(a: &str, b: &str) -> bool {
    matches_masked(a, b) || matches_masked(b, a)
}

/// Whether `text` is `masked` with something other than spaces in the place of each marker.
fn matches_masked(masked: &str, text: &str) -> bool {
    let mut words = text.split(' ');
    masked.split(' ').all(|pattern| words.next().is_some_and(|word| word_matches(pattern, word)))
        && words.next().is_none()
}

fn word_matches(pattern: &str, word: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(REDACTED) else { return pattern == word };
    let (between, last) = rest.rsplit_once(REDACTED).unwrap_or(("", rest));
    let middle = word.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let mut parts = between.split(REDACTED);
    middle
        .and_then(|text| parts.try_fold(text, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// The first of `names` that `name` may stand for, if a part of `name` is masked.
pub fn find_unmasked<'n>(name: &Safe, names: impl IntoIterator<Item = &'n Safe>) -> Option<Safe> {
    let masked = Some(name.as_str()).filter(|name| name.contains(REDACTED))?;
    names.into_iter().find(|other| matches_masked(masked, other.as_str())).cloned()
}

/// Gives each server of `side` whose name is masked the name that it has in `other`.
pub fn align_names(side: &mut Snapshot, other: &Snapshot) {
    let masked = |key: &&ServerKey| {
        key.name.as_str().contains(REDACTED) && !other.servers.contains_key(*key)
    };
    for key in side.servers.keys().filter(masked).cloned().collect::<Vec<_>>() {
        let unpaired = other.servers.keys().filter(|candidate| {
            candidate.harness == key.harness && !side.servers.contains_key(*candidate)
        });
        let Some(name) = find_unmasked(&key.name, unpaired.map(|key| &key.name)) else { continue };
        let Some(mut server) = side.servers.shift_remove(&key) else { continue };
        for finding in &mut side.findings {
            if finding.server.as_ref() == Some(&key.name) {
                finding.server = Some(name.clone());
            }
        }
        server.entry.name = name.clone();
        side.servers.insert(ServerKey { harness: key.harness, name, occurrence: 0 }, server);
    }
}

/// Whether one release could make the finding and the other not, on a server that is the same.
pub fn may_be_from_upgrade(finding: &Finding, sides: [&Snapshot; 2]) -> bool {
    let rule = finding.rule.as_str();
    let is_between = |release: &str| {
        let [old, new] = sides.map(|side| numbers(side.release.as_str()) < numbers(release));
        old != new
    };
    let is_own = |key: &ServerKey| finding.server.as_ref() == Some(&key.name);
    let servers =
        || sides.iter().flat_map(|side| side.servers.iter().filter(|(key, _)| is_own(key)));
    // Masking a word changes what the rules on a definition see.
    let is_on_masked_tools = || {
        let listings = servers().filter_map(|(_, server)| server.listing.as_ref());
        let mut tools = listings.flat_map(|listing| &listing.tools);
        tools.any(|tool| tool.value().to_string().contains(REDACTED))
    };
    let is_on_argument = || {
        let mut commands = servers().filter_map(|(_, server)| server.entry.command.as_ref());
        commands.any(|command| command.as_str().contains(REDACTED))
    };
    REVISED_RULES.iter().any(|(release, rules)| is_between(release) && rules.contains(&rule))
        || is_between("0.2.0")
            && (rule == "literal-secret" && is_on_argument()
                || needs_tools(rule) && is_on_masked_tools())
}

/// Whether the rule needs a tool list. A rule that this release does not know is assumed to.
pub fn needs_tools(rule: &str) -> bool {
    rules::by_id(rule).is_none_or(|rule| rule.needs == Needs::Tools)
}

fn numbers(release: &str) -> Vec<u32> {
    release.split('.').map(|part| part.parse().unwrap_or_default()).collect()
}
