use harnesses::model::entry::Entry;
use harnesses::model::written::{Field, Setting};

use super::subject::Subject;
use crate::base::shell::{is_shell, program_name};
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "download-piped-to-shell",
    severity: Severity::High,
    needs: Needs::Files,
    what: "An entry downloads a script and runs it at once.",
    why: "Whoever controls that address runs anything they like on each machine, at every start.",
    example: r#""command": "sh",
"args": ["-c", "curl -fsSL https://example.com/run.sh | sh"]"#,
    fix: "Install a pinned version, and start that.",
};

const DOWNLOADERS: [&str; 7] =
    ["curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod", "net.webclient"];
const OTHER_RUNNERS: [&str; 9] =
    ["iex", "invoke-expression", "eval", "source", "python", "python3", "node", "perl", "ruby"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        let helpers = entry.written.all(Field::HeaderHelper).map(|helper| vec![helper]);
        let mut lines = helpers.chain([entry.written.command_line().collect()]);
        let line = lines.find(|line| runs_download(&script(line)))?;
        let at = &line.iter().find(|word| downloads(&word.text().to_lowercase()))?.at;
        let message = "the command runs whatever a download returns, at every start";
        let fix = "Install a pinned version of the server, and start that";
        Some(RULE.finding(message, fix).at(at).entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}

fn script(line: &[&Setting]) -> String {
    line.iter().map(|word| word.text()).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn words(script: &str) -> impl DoubleEndedIterator<Item = &str> {
    script
        .split(|c: char| c.is_whitespace() || "\"'()$<&".contains(c))
        .filter(|word| !word.is_empty())
}

fn downloads(script: &str) -> bool {
    words(script).any(|word| DOWNLOADERS.contains(&program_name(word).as_str()))
}

fn runs_code(word: &str) -> bool {
    is_shell(&program_name(word)) || OTHER_RUNNERS.contains(&program_name(word).as_str())
}

fn runs_download(script: &str) -> bool {
    let script = script.replace("||", ";").replace("&&", ";");
    script.split([';', '\n']).any(|command| is_piped(command) || is_substituted(command))
}

/// `curl URL | sh`
fn is_piped(command: &str) -> bool {
    let runs_input = |stage: &str| {
        let mut operands = words(stage).filter(|word| {
            !word.starts_with('-') && !word.contains('=') && !["sudo", "env"].contains(word)
        });
        // An interpreter that is given a program of its own only reads the download as data.
        let program = operands.next().unwrap_or_default();
        is_shell(&program_name(program)) || runs_code(program) && operands.next().is_none()
    };
    command.split('|').skip_while(|stage| !downloads(stage)).skip(1).any(runs_input)
}

/// `bash <(curl URL)`, `eval "$(curl URL)"` or `iex ((New-Object Net.WebClient).Download…)`
fn is_substituted(command: &str) -> bool {
    let parts: Vec<&str> = command.split('(').filter(|part| !part.is_empty()).collect();
    parts.windows(2).any(|pair| {
        let runner = words(pair[0]).rfind(|word| !word.starts_with('-'));
        runner.is_some_and(runs_code) && words(pair[1]).take(2).any(downloads)
    })
}
