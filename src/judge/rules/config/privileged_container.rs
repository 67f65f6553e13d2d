use harnesses::document::Location;
use harnesses::model::entry::Entry;

use super::subject::Subject;
use crate::audit::identity::Identity;
use crate::base::shell;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "privileged-container",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A server runs in a container with `--privileged`, all capabilities, or the host's root \
        folder mounted.",
    why: "The container no longer keeps the server from the machine.",
    example: r#""command": "docker", "args": ["run", "-i", "--privileged", "acme/notes:1.4"]"#,
    fix: "Grant only the mounts and capabilities that the server needs.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        let (words, places) = engine_line(entry);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        // What follows the image is the server's own.
        let image = Identity::of_command(&words).and_then(|identity| identity.server.fetched_by());
        let (grant, at) = (1..image.unwrap_or(words.len()))
            .find_map(|at| Some((grant(words[at - 1], words[at])?, places[at])))?;
        let message =
            format!("the container gets {grant}, so the server has full access to the machine");
        let fix = "Grant only the mounts and capabilities that it needs";
        Some(RULE.finding(message, fix).at(at).entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}

/// The words from the container engine on, with their places. A shell's script is split too.
fn engine_line(entry: &Entry) -> (Vec<String>, Vec<&Location>) {
    let words = entry.written.command_line().flat_map(|setting| {
        let text = setting.text();
        let is_script = text.contains(' ') && text.split(' ').any(is_container_engine);
        let split = is_script.then(|| shlex::split(text)).flatten();
        split.unwrap_or_else(|| vec![text.to_owned()]).into_iter().map(|word| (word, &setting.at))
    });
    words.skip_while(|(word, _)| !is_container_engine(word)).unzip()
}

fn is_container_engine(word: &str) -> bool {
    shell::is_container_engine(&shell::program_name(word))
}

fn grant(before: &str, word: &str) -> Option<&'static str> {
    match word.split_once('=').filter(|_| word.starts_with('-')).unwrap_or((before, word)) {
        ("--privileged", "true") | (_, "--privileged") => Some("`--privileged`"),
        ("--cap-add", "ALL" | "all") => Some("every capability"),
        ("-v" | "--volume" | "--mount", mount) if opens_root(mount) => {
            Some("the host's root folder")
        }
        _ => None,
    }
}

fn opens_root(mount: &str) -> bool {
    let has = |options: &[&str]| mount.split([':', ',']).any(|option| options.contains(&option));
    (mount.starts_with("/:") || has(&["src=/", "source=/"]))
        && !has(&["ro", "readonly", "ro=true", "readonly=true"])
}
