use harnesses::document::Location;
use harnesses::model::entry::Entry;
use serde_json::Value;

use super::subject::Subject;
use crate::audit::identity::{Software, Source};
use crate::base::prose::is_safe_to_paste;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unpinned-package",
    severity: Severity::Low,
    needs: Needs::Files,
    what: "A package, image or git repository is fetched without an exact version, tag or commit. \
        A package that the project's own `package.json` pins is left alone.",
    why: "Each machine may run another release, and a new one runs without anybody's review.",
    example: r#""command": "npx", "args": ["-y", "notes-mcp@latest"]"#,
    fix: "Name an exact version.",
};

const LOCK_FILES: [&str; 5] =
    ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    // A version that a placeholder decides is pinned elsewhere.
    let floating = subject.packages().filter(|(entry, package, at)| {
        !package.is_pinned()
            && !is_pinned_by_project(subject, entry, package, at)
            && !package.version.as_ref().unwrap_or(&package.name).contains(['$', '{'])
    });
    let findings = floating.map(|(entry, package, at)| {
        let name = &package.name;
        let fix = match package.source {
            // A name that a shell would act on gets no command to paste.
            _ if !is_safe_to_paste(name) => "Name an exact version".to_owned(),
            Source::Pypi => {
                format!("Write `{name}==VERSION`, with one from `pip index versions {name}`")
            }
            Source::Git => {
                "Add a release's tag or a commit, after `@` for Python or `#` for npm".to_owned()
            }
            Source::Image => format!("Write `{name}:VERSION`"),
            _ => format!("Write `{name}@VERSION`, as `npm view {name} version` gives it"),
        };
        let message = format!("`{name}` has no exact version, so any new release runs unreviewed");
        RULE.finding(message, fix).at(at).entry(entry)
    });
    findings.collect()
}

/// `npx NAME` runs the project's own copy if it has one. `dlx` and `NAME@latest` never do.
fn is_pinned_by_project(
    subject: &Subject,
    entry: &Entry,
    package: &Software,
    at: &Location,
) -> bool {
    if package.source != Source::Npm
        || package.version.is_some()
        || entry.written.words().contains(&"dlx")
    {
        return false;
    }
    let project = subject.project;
    let folders =
        || at.path.ancestors().skip(1).take_while(|folder| folder.starts_with(&project.cwd));
    let is_locked =
        || folders().any(|folder| LOCK_FILES.iter().any(|name| project.exists(&folder.join(name))));
    folders().filter_map(|folder| project.read_text(&folder.join("package.json"))).any(|text| {
        let manifest: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let asked = |table: &str| manifest[table][&package.name].as_str();
        let version = asked("devDependencies").or(asked("dependencies"));
        version.is_some_and(|version| Source::Npm.pins(version) || is_locked())
    })
}
