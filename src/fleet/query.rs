//! `--server`: which entries run what is asked about, and which may.

use globset::GlobMatcher;

use super::stored::{Entry, Server};
use crate::glob;
use crate::redact::Safe;
use crate::rules::policy::spellings;

#[derive(Clone)]
pub struct Query {
    whole: GlobMatcher,
    /// What stands before `@version`, if the pattern has one.
    package: Option<GlobMatcher>,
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

    /// `Some(false)` for the right package without a pin, which may be at any version: the one
    /// that a server gives of itself is often not its package's.
    pub(super) fn certainty(&self, server: &Server, entry: &Entry) -> Option<bool> {
        let (identity, version) = (server.id(), server.version(entry).map(Safe::as_str));
        let fits = |glob: &GlobMatcher, version| {
            glob.is_match(entry.name.as_str())
                || spellings(Some(identity.as_str()), version).iter().any(|it| glob.is_match(it))
        };
        match &self.package {
            Some(package) if !server.is_pinned(entry) => fits(package, None).then_some(false),
            _ => fits(&self.whole, version).then_some(true),
        }
    }
}
