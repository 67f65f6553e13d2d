//! Takes a URL or a `user:password@host` apart.

use super::role::Role;
use super::{Scan, harmless, literal};
use crate::base::redact::embedded::{self, Clue};
use crate::base::redact::looks;

const GIT_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

impl Scan<'_> {
    pub(super) fn url(&mut self, text: &str) -> bool {
        let Some((scheme, rest)) = text.split_once("://") else { return false };
        // The scheme may follow a package's name, as in `notes@git+https://`.
        if !scheme.split(['+', '@', ' ', '[', ']']).all(|part| harmless::unlabelled(&literal(part)))
        {
            return false;
        }
        if rest.contains(',') && text.split(',').all(|item| item.contains("://")) {
            text.split(',').for_each(|url| self.value(url, &Role::Unknown));
            return true;
        }
        let (user_info, address) = split_user_info(scheme, rest);
        match user_info.split_once(':') {
            Some((user, password)) if !password.is_empty() && is_user(user) => {
                self.hide(password, Clue::Password);
            }
            _ if is_user(user_info) && looks::like_words(user_info) => {}
            _ => self.hide(user_info.trim_end_matches(':'), Clue::Password),
        }
        self.address(address, scheme.contains("git"));
        true
    }

    /// `user:password@host` without a scheme.
    pub(super) fn login(&mut self, text: &str) -> bool {
        let Some(password) = embedded::login(text) else { return false };
        let address = text[password.end + 1..].trim_start_matches('/');
        // A password may have an `@` and a `:` by chance.
        if !is_host(authority(address)) {
            return false;
        }
        self.hide(&text[password], Clue::Password);
        self.address(address, false);
        true
    }

    /// The hosts, the path, and the parameters after `?`, `;` or `#`.
    fn address(&mut self, text: &str, is_git: bool) {
        let (location, parameters) =
            text.split_at(text.find(['?', ';', '#']).unwrap_or(text.len()));
        let (hosts, path) = location.split_at(location.find('/').unwrap_or(location.len()));
        if !is_host(hosts) {
            return self.hide_unrecognised(text);
        }
        for label in hosts.split(['.', ':', ',']).filter(|label| is_token_label(label)) {
            self.hide(label, Clue::Random);
        }
        if !hosts.is_empty() || !harmless::path(path.trim_start_matches("//")) {
            self.path(path, is_git || GIT_HOSTS.contains(&hosts) || path.contains(".git"));
        }
        match parameters.split_at_checked(1) {
            Some((";", pairs)) if self.pairs(pairs) => {}
            Some(("#", revision)) if is_git && harmless::version(revision) => {}
            Some(("#", branch)) if is_git && !branch.contains('=') => {
                self.value(branch, &Role::Setting)
            }
            Some((_, query)) => self.query(query),
            None => {}
        }
    }

    fn path(&mut self, path: &str, is_repository: bool) {
        let mut follows_secret_name = false;
        for segment in path.split('/') {
            let text = literal(segment).replace("%20", " ").replace('%', "/");
            let is_harmless = match text.split_once('=') {
                _ if is_repository => harmless::labelled(&text),
                Some((_, value)) if !value.is_empty() && self.pairs(segment) => true,
                _ if follows_secret_name => harmless::unlabelled(&text),
                _ => harmless::labelled(&text) && !text.split(['.', '/']).any(looks::url_token),
            };
            if !is_harmless || text.contains(':') && text.contains('@') {
                self.hide_unrecognised(segment);
            }
            follows_secret_name = looks::secret_name(segment);
        }
    }

    fn query(&mut self, query: &str) {
        let mut rest = query;
        while !rest.is_empty() {
            // An `&` with no name after it is part of a value that was not escaped.
            let starts_pair = |at: &usize| {
                let name = rest[at + 1..].split(['=', '&']).next().unwrap_or_default();
                harmless::key(name) && rest[at + 1 + name.len()..].starts_with('=')
            };
            let end = rest.match_indices('&').map(|(at, _)| at).find(starts_pair);
            let parameter = &rest[..end.unwrap_or(rest.len())];
            match parameter.split_once('=').filter(|(name, _)| harmless::key(name)) {
                Some((name, value)) => self.value(value, &Role::under(name)),
                None => parameter.split('&').for_each(|item| self.value(item, &Role::Unknown)),
            }
            rest = end.map_or("", |end| &rest[end + 1..]);
        }
    }
}

/// A URL's scheme, and what follows its `user:password@`.
pub fn without_user_info(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    Some((scheme, split_user_info(scheme, rest).1))
}

/// People leave `@`, `/` and `#` unescaped in passwords, and a path or query may hold an `@` too.
fn split_user_info<'u>(scheme: &str, rest: &'u str) -> (&'u str, &'u str) {
    let is_web = ["http", "git", "ssh", "ws", "file"].iter().any(|web| scheme.contains(web));
    let first = authority(rest);
    let up_to_sign = rest.split('@').next().unwrap_or_default();
    let has_port = first.contains(':');
    let is_parameter =
        up_to_sign.split_once([';', '?']).is_some_and(|(_, query)| query.contains('='));
    if is_host(first) && !first.ends_with(':') && (is_web || !has_port || is_parameter) {
        return ("", rest);
    }
    let signs = || rest.match_indices('@').map(|(at, _)| at);
    let is_domain = |host: &str| {
        let name = host.split(':').next().unwrap_or_default();
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        is_host(host)
            && harmless::unlabelled(host)
            && ending.is_some_and(|ending| {
                ending.len() >= 2 && ending.bytes().all(|b| b.is_ascii_lowercase())
            })
    };
    let end = signs().find(|at| is_domain(authority(&rest[at + 1..]))).or(signs().next_back());
    end.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]))
}

fn authority(address: &str) -> &str {
    address.split(['/', '?', ';', '#']).next().unwrap_or_default()
}

fn is_user(text: &str) -> bool {
    harmless::labelled(&literal(text).replace('%', "")) && !looks::url_token(text)
}

/// One or more names or addresses, each with an optional port.
fn is_host(text: &str) -> bool {
    literal(text).split(',').all(|host| {
        let (name, port) = match host.rsplit_once(':') {
            Some((name, port)) if !host.ends_with(']') => (name, port.trim_end_matches(')')),
            _ => (host, ""),
        };
        let is_stand_in = port.eq_ignore_ascii_case("port") || port.starts_with(['<', '{', '[']);
        harmless::made_of(name, if name.contains('[') { "-_.[]:" } else { "-_.()<>{}\\" })
            && (port.is_empty()
                || port.parse::<u16>().is_ok()
                || is_stand_in && harmless::unlabelled(port))
    })
}

/// Providers put short random labels in host names, and those are no credentials.
fn is_token_label(label: &str) -> bool {
    let min_length = if label.contains(|c: char| c.is_ascii_digit()) { 20 } else { 24 };
    let is_uuid =
        label.len() == 36 && label.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_uuid || label.split(['-', '_']).any(|run| run.len() >= min_length && looks::random(run))
}
