//! Parses the `command` of a stored entry.

use super::Software;
use crate::audit::identity::{Identity, Role};
use crate::base::redact::{Mask, Safe};

/// A report puts quotes around a word with spaces, double ones on Windows, and escapes nothing.
pub fn words(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = command;
    while !rest.is_empty() {
        let quoted = ['\'', '"'].into_iter().find_map(|quote| {
            let inside = rest.strip_prefix(quote)?;
            // Quotes inside the word come in pairs.
            let mut closers = inside.match_indices(quote).map(|(at, _)| at).step_by(2);
            let end =
                closers.find(|at| inside[at + 1..].chars().next().is_none_or(|c| c == ' '))?;
            Some((&inside[..end], inside[end + 1..].trim_start_matches(' ')))
        });
        let (word, after) = quoted.or(rest.split_once(' ')).unwrap_or((rest, ""));
        words.push(word);
        rest = after;
    }
    words
}

/// Masks a stored command again, since another release may have shown what this one hides.
pub fn masked_again(command: &Safe) -> Safe {
    let mask = Mask::default();
    match words(command.as_str())[..] {
        [url] if url.contains("://") => mask.url(url),
        ref words => mask.command_line(words),
    }
}

/// The `runs` of an entry from toolscore 0.1, which stored only the server's `identity` and `version`.
pub fn runs(server: Option<Software>, command: Option<&Safe>) -> Vec<Software> {
    let command = command.filter(|command| command.as_str().contains(' ')).map(masked_again);
    let found = command.and_then(|command| Identity::of_command(&words(command.as_str())));
    let mut runs = Software::all(found.as_ref(), &Mask::default());
    match (server, runs.first_mut()) {
        (Some(server), Some(first)) if first.identity == server.identity => *first = server,
        // Version 0.1 took a runner or a shell for the server.
        (Some(server), Some(_)) if server.identity.as_str().starts_with("command:") => {
            runs.push(Software { role: Role::Helper, ..server });
        }
        // Version 0.1 saw the value of a placeholder that the stored command does not have.
        (Some(server), _) => {
            runs.retain(|software| software.role != Role::Server);
            runs.insert(0, server);
        }
        (None, _) => {}
    }
    runs
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_reads_the_same_from_any_system() {
        for command in ["sh -c 'npx notes' x", r#"sh -c "npx notes" x"#] {
            assert_eq!(super::words(command), ["sh", "-c", "npx notes", "x"]);
        }
    }
}
