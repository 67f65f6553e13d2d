//! What a cause looks at, and the words in which it gives a fix.

use std::time::Duration;

use harnesses::document::{Diagnostic, FileFormat, Location};
use harnesses::model::entry::Entry;
use harnesses::model::launch::Process;
use harnesses::model::launching::Launching;
use harnesses::model::written::Setting;
use harnesses::{Harness, Host};
use serde_json::Value;

use super::Program;
use crate::audit::Status;
use crate::audit::identity::{Identity, Source};
use crate::base::redact::Safe;
use crate::base::shell::program_name;
use crate::mcp::FailureKind;
use crate::mcp::catalog::{Failed, Listed};

const LINE_CHARACTERS: usize = 300;

pub struct Evidence<'a> {
    pub harness: &'static dyn Harness,
    pub entry: &'a Entry,
    pub identity: Option<&'a Identity>,
    /// What the harness's reader found wrong, in all its files.
    pub problems: &'a [Diagnostic],
    /// `None` for a file that is judged alone, and for another user's session.
    pub host: Option<&'a Host>,
    pub attempt: Option<Attempt<'a>>,
    /// Empty where there is no host.
    pub program: Program,
}

/// A launch that toolscore made.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub status: &'a Status,
    /// How long toolscore was ready to wait.
    pub wait: Duration,
    pub in_empty_folder: bool,
}

impl<'a> Evidence<'a> {
    pub fn harness_name(&self) -> &'static str {
        self.harness.profile().name
    }

    pub fn launching(&self) -> Launching {
        self.harness.profile().launching
    }

    /// The machine, and the process that the harness would start on it.
    pub fn local(&self) -> Option<(&'a Host, &'a Process)> {
        self.host.zip(self.entry.process())
    }

    /// The command line as written, each word with its place.
    pub fn written_words(&self) -> Vec<&'a Setting> {
        self.entry.written.command_line().collect()
    }

    pub fn word_at(&self, index: usize) -> Option<&'a Location> {
        self.entry.written.command_line().nth(index).map(|word| &word.at)
    }

    /// Whether a word of the command line names one of these programs.
    pub fn runs(&self, programs: &[&str]) -> bool {
        let words = self.entry.written.command_line().flat_map(|word| word.text().split(' '));
        words.map(program_name).any(|name| programs.contains(&name.split('@').next().unwrap_or("")))
    }

    /// Whether the launch downloads something from this kind of registry.
    pub fn fetches_from(&self, source: Source) -> bool {
        let mut software = self.identity.into_iter().flat_map(Identity::software);
        software.any(|(_, software)| software.source == source && software.fetched_by().is_some())
    }

    pub fn failed(&self) -> Option<&'a Failed> {
        if let Status::Failed(failed) = self.attempt?.status { Some(failed) } else { None }
    }

    pub fn listed(&self) -> Option<&'a Listed> {
        if let Status::Listed(listed) = self.attempt?.status { Some(listed) } else { None }
    }

    pub fn timed_out(&self) -> bool {
        self.failed().is_some_and(|failed| failed.kind == FailureKind::TimedOut)
    }

    /// The harness's limit on this server's start, if that is known.
    pub fn start_limit(&self) -> Option<Duration> {
        self.launching().limit_for(self.entry)
    }

    /// All that the server wrote beside its protocol messages, a line at a time.
    pub fn output(&self) -> impl Iterator<Item = Safe> + use<'a> {
        let failed = self.failed().map(|failed| &failed.output);
        let text = failed.or(self.listed().map(|listed| &listed.stderr));
        text.into_iter()
            .flat_map(Safe::lines)
            .map(|line| line.slice(str::trim).cut(LINE_CHARACTERS))
    }

    /// A line of a failed server's output with one of `phrases`, which are in small letters: the line
    /// that names its error, or else the first.
    pub fn failed_with(&self, phrases: &[&str]) -> Option<Safe> {
        self.failed().and_then(|_| self.line_with(phrases))
    }

    /// The same for any server.
    pub fn line_with(&self, phrases: &[&str]) -> Option<Safe> {
        let error = self.failed().and_then(|failed| failed.error_line.clone());
        error.into_iter().chain(self.output()).find(|line| has_any(line, phrases))
    }

    /// Whether the user's shell has a variable that the harness keeps from the server.
    pub fn withholds(&self, name: &str) -> bool {
        self.local().is_some_and(|(host, process)| {
            host.env.get(name).is_some_and(|value| !value.is_empty())
                && process.env.get(name).is_none()
        })
    }

    /// A key and its value in the syntax of the entry's file, between backticks.
    pub fn assignment(&self, key: &str, value: impl Into<Value>) -> String {
        match FileFormat::of(&self.entry.at.path) {
            FileFormat::Toml => format!("`{key} = {}`", value.into()),
            _ => format!("`\"{key}\": {}`", value.into()),
        }
    }

    /// Where arguments stand in the entry: `args`, or for some harnesses `command`.
    pub fn arguments_key(&self) -> &'a str {
        self.entry.written.command_line().nth(1).map_or("args", |word| &word.name)
    }
}

pub fn has_any(line: &Safe, phrases: &[&str]) -> bool {
    let line = line.as_str().to_lowercase();
    phrases.iter().any(|phrase| line.contains(phrase))
}
