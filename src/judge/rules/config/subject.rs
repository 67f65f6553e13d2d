//! What a config rule looks at.

use std::collections::HashSet;

use harnesses::document::{Code, Location};
use harnesses::model::entry::{Entry, Scope, State};
use harnesses::model::written::{Field, Setting};
use harnesses::reading::Setup;
use harnesses::{Harness, Host};

use crate::audit::diagnosis::{Diagnosis, Kind};
use crate::audit::files::Token;
use crate::audit::identity::{Identity, Software};
use crate::judge::rule::{Finding, Rule};

/// Of one entry. More findings on one script would tell nothing new.
const MAX_PACKAGES: usize = 16;

pub struct Subject<'a> {
    pub harness: &'static dyn Harness,
    pub setup: &'a Setup,
    /// `None` for `check`, whose answer must not depend on the machine.
    pub host: Option<&'a Host>,
    pub diagnoses: &'a [Diagnosis],
    /// The project and its files, which are the same on every machine.
    pub project: &'a Host,
    /// For `check`: the known kinds of credential anywhere in the file's text.
    pub tokens: &'a [Token],
}

impl Subject<'_> {
    /// The entries that load, or would after a prompt or a mended file.
    pub fn live_entries(&self) -> impl Iterator<Item = &Entry> {
        self.setup.entries.iter().filter(|entry| is_live(entry))
    }

    /// The packages, images and repositories that live entries fetch, each with the place that
    /// names it.
    pub fn packages(&self) -> impl Iterator<Item = (&Entry, Software, &Location)> {
        self.live_entries().flat_map(|entry| {
            let identity = Identity::of_command(&entry.written.words());
            let placed = identity.iter().flat_map(Identity::software).filter_map(|(_, package)| {
                let word = entry.written.command_line().nth(package.fetched_by()?)?;
                Some((entry, package.clone(), &word.at))
            });
            placed.take(MAX_PACKAGES).collect::<Vec<_>>()
        })
    }

    /// Tells whether a place is in a file that comes with the project.
    pub(super) fn shared_places(&self) -> impl Fn(&Location) -> bool {
        let own = self.setup.entries.iter().filter(|entry| entry.scope == Scope::Project);
        let files: HashSet<_> = own.map(|entry| &entry.at.path).collect();
        move |at| self.host.is_none() || files.contains(&at.path)
    }

    /// The reader's own problems of one kind, as findings of `rule`.
    pub(super) fn problems(&self, kind: Code, rule: &'static Rule) -> Vec<Finding> {
        let problems = self.setup.problems.iter().filter(|problem| problem.code == kind);
        problems.map(|problem| rule.report(problem)).collect()
    }

    /// The diagnoses of one kind on live entries, as findings of `rule`.
    pub(super) fn diagnosed(&self, kind: Kind, rule: &'static Rule) -> Vec<Finding> {
        let finding = |diagnosis: &Diagnosis| {
            let entry = self.setup.entries.get(diagnosis.entry).filter(|entry| is_live(entry))?;
            let finding = rule.finding(&diagnosis.message, &diagnosis.fix);
            Some(Finding { at: diagnosis.at.clone(), ..finding }.entry(entry))
        };
        self.diagnoses.iter().filter(|found| found.kind == Some(kind)).filter_map(finding).collect()
    }
}

fn is_live(entry: &Entry) -> bool {
    use State::{Blocked, Disabled, Merged, Shadowed, Unread};
    !matches!(entry.state(), Disabled | Shadowed | Merged | Blocked | Unread)
}

/// How a message names a setting.
pub(super) fn place(setting: &Setting) -> String {
    match setting.field {
        Field::Program => "the command".to_owned(),
        Field::Argument => "an argument".to_owned(),
        Field::Header => format!("the header `{}`", setting.name),
        Field::Folder | Field::Env | Field::Url | Field::HeaderHelper | Field::Other => {
            format!("`{}`", setting.name)
        }
    }
}
