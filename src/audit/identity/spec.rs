//! Reads how npm and Python's tools name a package: `notes@1.2`, `notes==1.2`, `git+https://...`.

use super::software::{Origin, Software, Source};
use crate::base::redact::arguments::without_user_info;

const GIT_HOSTS: [(&str, &str); 3] =
    [("github:", "github.com"), ("gitlab:", "gitlab.com"), ("bitbucket:", "bitbucket.org")];

/// What `spec` fetches, and the name that it is installed under if that is another. `None` for a
/// path, an archive or a placeholder. `word` is its index in the command line.
pub fn read(registry: Source, spec: &str, word: usize) -> Option<(Software, Option<Software>)> {
    let software = |source, (name, version): (String, Option<&str>)| Software {
        version: version
            .filter(|version| !version.is_empty() && !version.contains("://"))
            .map(str::to_owned),
        ..Software::new(source, name, Origin::Fetched(word))
    };
    if let Some(repository) = repository(registry, spec) {
        return Some((software(Source::Git, repository), None));
    }
    let (name, version) = if registry == Source::Npm { npm(spec)? } else { pypi(spec)? };
    let redirected = version.and_then(|target| match target.strip_prefix("npm:") {
        Some(other) => Some(software(Source::Npm, npm(other)?)),
        None => Some(software(Source::Git, repository(registry, target)?)),
    });
    Some(match redirected {
        Some(real) => (real, Some(Software::new(registry, name, Origin::Elsewhere))),
        None => (software(registry, (name, version)), None),
    })
}

pub fn npm(spec: &str) -> Option<(String, Option<&str>)> {
    let at_sign = spec.char_indices().skip(1).find(|(_, character)| *character == '@');
    let (name, version) =
        at_sign.map_or((spec, None), |(at, _)| (&spec[..at], Some(&spec[at + 1..])));
    let valid = name.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c))
        && name.matches('/').count() == usize::from(name.starts_with('@'))
        && !name.starts_with('.');
    (valid && !name.is_empty()).then(|| (name.to_owned(), version))
}

fn pypi(spec: &str) -> Option<(String, Option<&str>)> {
    let end = spec.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    let (name, rest) = spec.split_at(end.unwrap_or(spec.len()));
    let extras = rest.split_once(']').filter(|_| rest.starts_with('['));
    let rest = extras.map_or(rest, |(_, after)| after).trim_start();
    let valid = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (rest.is_empty() || rest.starts_with(['@', '=', '>', '<', '~', '!']));
    valid.then(|| (pypi_name(name), Some(rest.trim_start_matches(['@', '=', ' ']))))
}

pub fn pypi_name(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

/// Parses a git spec into `host/owner/name` and the revision.
fn repository(registry: Source, spec: &str) -> Option<(String, Option<&str>)> {
    let is_on_git_host = |rest: &str| {
        GIT_HOSTS.iter().any(|(_, host)| rest.starts_with(host)) && rest.matches('/').count() == 2
    };
    let by_prefix =
        GIT_HOSTS.iter().find_map(|(prefix, host)| Some((*host, spec.strip_prefix(prefix)?)));
    let (host, rest) = match without_user_info(spec) {
        // In `notes@git+https://` the package's own name comes first.
        Some((scheme, _)) if scheme.contains('@') => return None,
        Some((scheme, rest))
            if scheme.starts_with("git") || rest.contains(".git") || is_on_git_host(rest) =>
        {
            let (host, path) = rest.split_once(['/', ':'])?;
            let port = path.split_once('/').filter(|(port, _)| port.parse::<u16>().is_ok());
            (host, port.map_or(path, |(_, path)| path))
        }
        Some(_) => return None,
        None => by_prefix.or_else(|| spec.strip_prefix("git@")?.split_once(':')).or_else(|| {
            // npm takes `owner/name` for a repository on GitHub.
            let is_shorthand = spec.starts_with(|c: char| c.is_ascii_alphanumeric())
                && spec.split('#').next()?.matches('/').count() == 1;
            (registry == Source::Npm && is_shorthand && !spec.contains(':'))
                .then_some(("github.com", spec))
        })?,
    };
    let (located, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (path, revision) = located.split_once('@').unwrap_or((located, fragment));
    let path = path.split('?').next()?.trim_end_matches('/').trim_end_matches(".git");
    let is_path = path.chars().all(|c| c.is_alphanumeric() || "/._-~[]".contains(c));
    let revision = Some(revision).filter(|revision| !revision.contains('='));
    (is_path && !host.is_empty()).then(|| (format!("{}/{path}", host.to_lowercase()), revision))
}

/// A Go module such as `github.com/acme/notes@v1.2.0`.
pub fn go_module(spec: &str, word: usize) -> Option<Software> {
    let (module, version) = spec.split_once('@')?;
    let version = Some(version.to_owned());
    Some(Software { version, ..Software::new(Source::Git, module, Origin::Fetched(word)) })
}
