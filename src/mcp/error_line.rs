//! Picks the line of a server's stderr that names its error. The last lines are usually a stack
//! trace, or a package manager's closing words.

use crate::base::redact::Safe;

const ERROR_WORDS: [&str; 12] = [
    "error",
    "fatal",
    "panic",
    "exception",
    "fail",
    "cannot",
    "could not",
    "not found",
    "not set",
    "missing",
    "required",
    "denied",
];

/// The starts of lines that surround an error and say nothing of it.
const FRAMING: [&str; 13] = [
    "at ",
    "file \"",
    "throw ",
    "raise ",
    "traceback ",
    "during handling",
    "the above exception",
    "node.js v",
    "npm warn",
    "npm notice",
    "npm error a complete log",
    "npm err! a complete log",
    "note: run with",
];

pub fn find(stderr: &Safe) -> Option<Safe> {
    let lines = stderr.lines().map(|line| line.slice(|text| text.trim_matches([' ', '\t', '|'])));
    let lines: Vec<Safe> = lines.filter(|line| says_something(line.as_str())).collect();
    // Of chained exceptions, the last is the one that ended the program.
    let exception = lines.iter().rfind(|line| is_exception(line.as_str()));
    let complaint = || lines.iter().find(|line| names_error(line.as_str()));
    exception.or_else(complaint).or(lines.last()).cloned()
}

fn says_something(line: &str) -> bool {
    let line = line.to_lowercase();
    line.contains(char::is_alphabetic) && !FRAMING.iter().any(|start| line.starts_with(start))
}

/// `TypeError: …`, `Error [ERR_X]: …` or `java.io.IOException: …`.
fn is_exception(line: &str) -> bool {
    let Some((head, _)) = line.split_once(": ") else { return false };
    let class = head.split(" [").next().unwrap_or(head);
    !class.contains(' ') && (class.ends_with("Error") || class.ends_with("Exception"))
}

fn names_error(line: &str) -> bool {
    let line = line.to_lowercase();
    // npm first gives a code and other fields, each on a line, and then the message.
    let is_field = ["npm error ", "npm err! "].iter().any(|start| {
        line.strip_prefix(start).is_some_and(|rest| rest.split_whitespace().count() <= 2)
    });
    !is_field && ERROR_WORDS.iter().any(|word| line.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_found_among_its_frames() {
        for (stderr, line) in [
            (
                "loader:1\n  throw err;\n  ^\nError: Cannot find module 'a'\n  at x (y)\nNode.js v22",
                "Error: Cannot find module 'a'",
            ),
            (
                "Traceback (most recent call last):\n  File \"a\"\nOSError: one\nKeyError: 'A'\nbye",
                "KeyError: 'A'",
            ),
            (
                "npm error code E404\nnpm error 404 Not Found - GET x",
                "npm error 404 Not Found - GET x",
            ),
            ("starting\nfatal: no config\nsee the manual", "fatal: no config"),
            ("starting\nbye\n", "bye"),
        ] {
            assert_eq!(find(&stderr.into()), Some(line.into()));
        }
    }
}
