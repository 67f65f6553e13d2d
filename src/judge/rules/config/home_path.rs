use super::subject::{Subject, place};
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "home-path",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "A project's file holds a path inside somebody's home folder, or on one machine's drive.",
    why: "It works on one machine only.",
    example: r#""args": ["/Users/dev/code/notes/server.js"]"#,
    fix: "Use a path relative to the project, or a variable.",
};

/// Folders below the homes that are the same on every machine.
const NO_PERSON: [&str; 6] = ["linuxbrew", "shared", "public", "node", "app", "vscode"];

/// Folders on a drive that every Windows has.
const SYSTEM_FOLDERS: [&str; 4] = ["windows", "program", "programdata", "users"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let is_shared = subject.shared_places();
    let findings = subject.live_entries().flat_map(|entry| {
        let personal = entry
            .written
            .settings
            .iter()
            .filter(|setting| is_personal(setting.text()) && is_shared(&setting.at));
        personal.map(move |setting| {
            let message = format!(
                "{} holds a path of one person's machine, which colleagues do not have",
                place(setting)
            );
            RULE.finding(message, "Use a path relative to the project, or a variable")
                .at(&setting.at)
                .entry(entry)
        })
    });
    findings.collect()
}

fn is_personal(text: &str) -> bool {
    let text = text.replace('\\', "/").to_lowercase();
    text.split(['=', ' ', ',', ';', '"', '\'']).any(|word| {
        let path = word.trim_start_matches("file://");
        let on_drive = below_drive(path);
        match on_drive.unwrap_or(path).split('/').collect::<Vec<_>>()[..] {
            ["", "home" | "users", user, ..] => {
                user.starts_with(char::is_alphanumeric) && !NO_PERSON.contains(&user)
            }
            ["", "volumes" | "media", _, ..] => true,
            ["", top, ..] => {
                on_drive.is_some() && !top.is_empty() && !SYSTEM_FOLDERS.contains(&top)
            }
            _ => false,
        }
    })
}

/// What follows `e:`, or WSL's `/mnt/e`.
fn below_drive(path: &str) -> Option<&str> {
    let in_wsl = path.strip_prefix("/mnt/");
    let rest = in_wsl
        .unwrap_or(path.trim_start_matches('/'))
        .strip_prefix(|letter: char| letter.is_ascii_lowercase())?;
    if in_wsl.is_some() { Some(rest) } else { rest.strip_prefix(':') }
        .filter(|rest| rest.starts_with('/'))
}
