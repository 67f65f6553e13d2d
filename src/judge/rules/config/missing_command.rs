use harnesses::Host;
use harnesses::document::{Code, Diagnostic};
use harnesses::model::entry::Entry;
use harnesses::model::written::Field;

use super::subject::Subject;
use crate::audit::diagnosis::Obstacle;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "missing-command",
    severity: Severity::Medium,
    needs: Needs::Variables,
    what: "The program or the working folder of a server that loads does not exist. Only \
        `installed` reports this.",
    why: "The server fails at every start.",
    example: r#""command": "/opt/old/bin/notes-mcp""#,
    fix: "Install the program, correct the path, or remove the entry.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let Some(host) = subject.host else { return Vec::new() };
    let entries = subject.setup.entries.iter().zip(subject.outcomes);
    entries
        .filter_map(|(entry, outcome)| finding(subject, host, entry, outcome.obstacle?))
        .collect()
}

fn finding(subject: &Subject, host: &Host, entry: &Entry, obstacle: Obstacle) -> Option<Finding> {
    let process = entry.process()?;
    let says_so_too = |problem: &Diagnostic| {
        problem.code == Code::InvalidEntry && problem.server.as_ref() == Some(&entry.name)
    };
    let cause = match obstacle {
        Obstacle::Unsplit if subject.setup.problems.iter().any(says_so_too) => return None,
        Obstacle::Unsplit => "its command holds spaces, and no shell splits it".to_owned(),
        Obstacle::NoFolder => "its working folder does not exist".to_owned(),
        Obstacle::NoProgram if process.program_is_path(host.os) => {
            format!("`{}` is no file that can run", process.program())
        }
        Obstacle::NoProgram => format!("`{}` is not on its PATH", process.program()),
    };
    let field = if obstacle == Obstacle::NoFolder { Field::Folder } else { Field::Program };
    let at = entry.written.all(field).next().map_or(&entry.at, |setting| &setting.at);
    let message = format!("the server cannot start: {cause}");
    Some(RULE.finding(message, obstacle.fix()).at(at).entry(entry))
}
