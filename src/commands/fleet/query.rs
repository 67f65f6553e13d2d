//! `--server`: which entries run what is asked about, and which may.

use globset::GlobMatcher;

use crate::base::glob;
use crate::base::redact::Safe;
use crate::judge::rules::policy::spellings;
use crate::report::installed::{EntryRow, ServerRow, Software, is_pinned};

#[derive(Clone)]
pub struct Query {
    whole: GlobMatcher,
    /// What stands before `@version`, if the pattern has one.
    package: Option<GlobMatcher>,
}

/// What an entry runs that `--server` matches, or may.
#[derive(PartialEq, Eq, Hash)]
pub struct Found {
    pub identity: Safe,
    pub version: Option<Safe>,
    pub pinned: bool,
    pub certain: bool,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains(['<', '>', '^', '~']) {
            return Err(
                "it takes no range, so give the package alone or a glob such as 'name@1.*'".into(),
            );
        }
        let text = &text.replace("==", "@");
        // A scope has an `@` too.
        let is_version = |it: &str| {
            it.trim_start_matches(['v', '{', '[']).starts_with(|it: char| it.is_ascii_digit())
                && !it.contains('/')
        };
        let package = text.rsplit_once('@').filter(|(_, version)| is_version(version));
        let package = package.and_then(|(name, _)| glob::compile(name).ok());
        Ok(Self { whole: glob::compile(text)?, package })
    }

    pub fn text(&self) -> &str {
        self.whole.glob().glob()
    }

    /// Without any version.
    pub(super) fn package_text(&self) -> &str {
        self.package.as_ref().unwrap_or(&self.whole).glob().glob()
    }

    /// The first thing that the entry runs and that is asked about, or may be.
    pub(super) fn find(
        &self,
        server: &ServerRow,
        entry: &EntryRow,
        runs: &[Software],
    ) -> Option<Found> {
        let own = Found {
            identity: server.id(),
            version: server.version(entry).cloned(),
            pinned: server.pinned_version(entry).is_some(),
            certain: true,
        };
        let others = runs.iter().map(|it| Found {
            identity: it.identity.clone(),
            version: it.version.clone(),
            pinned: it.version.as_ref().is_some_and(|version| is_pinned(&it.identity, version)),
            certain: true,
        });
        let other = others.filter(|it| it.identity != server.id());
        self.judge(own, entry.name.as_str())
            .or_else(|| other.filter_map(|it| self.judge(it, "")).next())
    }

    /// The right package without a pin may be at any version: the one that a server gives of itself
    /// is often not its package's.
    fn judge(&self, found: Found, name: &str) -> Option<Found> {
        let fits = |glob: &GlobMatcher, version| {
            !name.is_empty() && glob.is_match(name)
                || spellings(found.identity.as_str(), version).iter().any(|it| glob.is_match(it))
        };
        match &self.package {
            Some(package) if !found.pinned => {
                fits(package, None).then_some(Found { certain: false, ..found })
            }
            _ => fits(&self.whole, found.version.as_ref().map(Safe::as_str)).then_some(found),
        }
    }
}
