//! A user's pattern for software, as in a policy's lists and `fleet --server`.

use globset::GlobMatcher;

use super::{Source, spec};
use crate::base::glob;

#[derive(Clone)]
pub struct Pattern {
    as_written: GlobMatcher,
    for_pypi: Option<GlobMatcher>,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        Ok(Self {
            as_written: glob::compile(text)?,
            for_pypi: glob::compile(&as_on_pypi(text)).ok(),
        })
    }

    pub fn text(&self) -> &str {
        self.as_written.glob().glob()
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.as_written.is_match(name)
    }

    /// `id` is such as `npm:name`. The pattern may leave out the prefix, and may add `@version`.
    pub fn matches(&self, id: &str, version: Option<&str>) -> bool {
        let for_pypi = self.for_pypi.as_ref().filter(|_| Source::of_id(id) == Some(Source::Pypi));
        let is_match = |text: &str| {
            self.as_written.is_match(text)
                || for_pypi.is_some_and(|glob| glob.is_match(as_on_pypi(text)))
        };
        let mut names = [id].into_iter().chain(id.split_once(':').map(|(_, name)| name));
        names.any(|name| {
            is_match(name) || version.is_some_and(|version| is_match(&format!("{name}@{version}")))
        })
    }
}

/// PyPI ignores case, and takes any run of `-`, `_` and `.` for one `-` (PEP 503).
fn as_on_pypi(text: &str) -> String {
    let mut characters: Vec<char> = spec::pypi_name(text).replace('.', "-").chars().collect();
    characters.dedup_by(|next, previous| (*next, *previous) == ('-', '-'));
    characters.into_iter().collect()
}
