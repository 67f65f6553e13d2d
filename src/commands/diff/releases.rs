//! Compares reports that two releases of toolscore made, without taking the upgrade for a change.

use super::snapshot::{Key, Snapshot};
use crate::base::redact::{REDACTED, Safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Needs;
use crate::judge::rules;

/// The rules that a release added, or changed so that they judge the same entry otherwise.
const REVISED_RULES: &[(&str, &[&str])] = &[(
    "0.2.0",
    &[
        "home-path",
        "loaded-twice",
        "lookalike-package",
        "plain-http-credentials",
        "secret-in-definition",
        "server-not-allowed",
        "stand-in-value",
        "unexpanded-placeholder",
        "unpinned-package",
        "unread-file",
        "version-drift",
    ],
)];

/// Whether the texts differ only in how much of a word is masked.
pub fn same_but_for_mask(a: &str, b: &str) -> bool {
    fits(a, b) || fits(b, a)
}

/// Whether `text` is `masked` with something other than spaces in the place of each marker.
fn fits(masked: &str, text: &str) -> bool {
    let mut words = text.split(' ');
    masked.split(' ').all(|pattern| words.next().is_some_and(|word| word_fits(pattern, word)))
        && words.next().is_none()
}

fn word_fits(pattern: &str, word: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(REDACTED) else { return pattern == word };
    let (between, last) = rest.rsplit_once(REDACTED).unwrap_or(("", rest));
    let middle = word.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let mut parts = between.split(REDACTED);
    middle
        .is_some_and(|it| parts.try_fold(it, |rest, part| Some(rest.split_once(part)?.1)).is_some())
}

/// The one of `names` that a name with a masked part stands for.
pub fn unmasked<'n>(name: &Safe, mut names: impl Iterator<Item = &'n Safe>) -> Option<&'n Safe> {
    name.as_str().contains(REDACTED).then(|| names.find(|it| fits(name.as_str(), it.as_str())))?
}

/// Gives each server of `side` whose name is masked the name that it has in `other`.
pub fn align_names(side: &mut Snapshot, other: &Snapshot) {
    let masked =
        |key: &&Key| key.name.as_str().contains(REDACTED) && !other.servers.contains_key(*key);
    for key in side.servers.keys().filter(masked).cloned().collect::<Vec<_>>() {
        let unpaired = other
            .servers
            .keys()
            .filter(|it| it.harness == key.harness && !side.servers.contains_key(*it));
        let Some(name) = unmasked(&key.name, unpaired.map(|it| &it.name)).cloned() else {
            continue;
        };
        let Some(mut server) = side.servers.shift_remove(&key) else { continue };
        let own = |it: &&mut Finding| it.server.as_ref() == Some(&key.name);
        side.findings.iter_mut().filter(own).for_each(|it| it.server = Some(name.clone()));
        server.entry.name = name.clone();
        side.servers.insert(Key { harness: key.harness, name, namesake: 0 }, server);
    }
}

/// Whether one release could make the finding and the other not, on a server that is the same.
pub fn may_be_from_upgrade(finding: &Finding, sides: [&Snapshot; 2]) -> bool {
    let rule = finding.rule.as_str();
    let is_between = |release: &str| {
        let [old, new] = sides.map(|side| numbers(side.release.as_str()) < numbers(release));
        old != new
    };
    let is_own = |key: &Key| finding.server.as_ref() == Some(&key.name);
    let servers =
        || sides.iter().flat_map(|side| side.servers.iter().filter(|(key, _)| is_own(key)));
    // Masking a word changes what the rules on a definition see.
    let is_on_masked_tools = || {
        let mut listings = servers().filter_map(|(_, server)| server.listing.as_ref());
        listings.any(|it| it.tools.iter().any(|tool| tool.value().to_string().contains(REDACTED)))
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

/// A rule that is not known here may well need them.
pub fn needs_tools(rule: &str) -> bool {
    rules::by_id(rule).is_none_or(|rule| rule.needs == Needs::Tools)
}

fn numbers(release: &str) -> Vec<u32> {
    release.split('.').map(|part| part.parse().unwrap_or_default()).collect()
}
