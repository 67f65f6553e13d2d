//! `--server`: finds the entries that run, or may run, the software that a pattern names.

use crate::audit::identity::Pattern;
use crate::base::redact::Safe;
use crate::report::installed::{EntryRow, ServerRow, is_pinned};

#[derive(Clone)]
pub struct Query {
    whole: Pattern,
    /// The part before `@version`, if the pattern has one.
    package: Option<Pattern>,
}

/// The software of an entry that matches the pattern, and where the entry is.
#[derive(PartialEq, Eq, Hash)]
pub struct QueryMatch {
    pub identity: Safe,
    pub version: Option<Safe>,
    pub pinned: bool,
    /// False if the pattern names a version and the entry pins none.
    pub certain: bool,
    pub config_path: Safe,
    pub line: Option<u32>,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains(['<', '>', '^', '~']) {
            return Err(
                "it takes no range, so give the package alone or a glob such as 'name@1.*'".into(),
            );
        }
        let text = &text.replace("==", "@");
        // An npm scope starts with `@` too, so not every `@` is followed by a version.
        let is_version = |text: &str| {
            text.trim_start_matches(['v', '{', '['])
                .starts_with(|first: char| first.is_ascii_digit())
                && !text.contains('/')
        };
        let package = text.rsplit_once('@').filter(|(_, version)| is_version(version));
        let package = package.and_then(|(name, _)| Pattern::new(name).ok());
        Ok(Self { whole: Pattern::new(text)?, package })
    }

    pub fn text(&self) -> &str {
        self.whole.text()
    }

    /// The pattern without its version.
    pub fn package_text(&self) -> &str {
        self.package.as_ref().unwrap_or(&self.whole).text()
    }

    /// Tries the entry's server first, and then whatever else the entry runs.
    pub fn find(&self, server: &ServerRow, entry: &EntryRow) -> Option<QueryMatch> {
        let test = |identity: &Safe, version: Option<&Safe>, pinned: bool, name: &str| {
            // The right package without a pin may be at any version: the version that a server
            // reports is often not that of its package.
            let any_version = self.package.as_ref().filter(|_| !pinned);
            let pattern = any_version.unwrap_or(&self.whole);
            let compared_version = version.filter(|_| any_version.is_none()).map(Safe::as_str);
            let is_match = !name.is_empty() && pattern.matches_name(name)
                || pattern.matches(identity.as_str(), compared_version);
            is_match.then(|| QueryMatch {
                identity: identity.clone(),
                version: version.cloned(),
                pinned,
                certain: any_version.is_none(),
                config_path: entry.config_path.clone(),
                line: entry.line,
            })
        };
        let (id, pinned) = (server.id(), server.pinned_version(entry).is_some());
        test(&id, server.version(entry), pinned, entry.name.as_str()).or_else(|| {
            server.runs(entry).iter().filter(|other| other.identity != id).find_map(|other| {
                let version = other.version.as_ref();
                let pinned = version.is_some_and(|version| is_pinned(&other.identity, version));
                test(&other.identity, version, pinned, "")
            })
        })
    }
}
