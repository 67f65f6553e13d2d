//! The patterns that users write, in flags and in a policy. `*` also crosses `/`.

use globset::{Glob, GlobMatcher};

/// globset panics on a pattern whose regular expression is too large or too deeply nested.
const MAX_LENGTH: usize = 1000;
const MAX_GROUPS: usize = 32;

pub fn compile(pattern: &str) -> Result<GlobMatcher, String> {
    if pattern.len() > MAX_LENGTH || pattern.matches('{').count() > MAX_GROUPS {
        return Err(format!("it has over {MAX_LENGTH} characters or {MAX_GROUPS} groups"));
    }
    Glob::new(pattern).map(|glob| glob.compile_matcher()).map_err(|error| error.kind().to_string())
}
