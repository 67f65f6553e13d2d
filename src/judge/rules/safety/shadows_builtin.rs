use harnesses::harness::Profile;

use crate::base::word_list::WordList;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "shadows-builtin",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "A tool is named like a shell command or like a harness's own tool. `installed` \
        judges the name that the model sees, which most harnesses prefix; `lint` judges the \
        bare name, and its finding is info.",
    why: "Where names are not prefixed, the model may call it in place of the real one.",
    example: r#"{"name": "bash"}"#,
    fix: "Name the tool for its own domain, such as `run_build_script`.",
};

static SHELL_COMMANDS: WordList = WordList::new(
    "bash sh zsh powershell cmd sudo ls cat cd cp mv rm mkdir chmod chown grep sed awk curl wget \
     ssh scp git kill eval exec",
);

/// Judges `name` against the shell and the own tools of `profiles`.
pub fn check(name: &str, profiles: &[&Profile]) -> Option<Finding> {
    let owns = |profile: &&&Profile| {
        profile.builtin_tools.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    let rival = match profiles.iter().find(owns) {
        Some(profile) => format!("one of {}'s own tools", profile.name),
        None if SHELL_COMMANDS.contains(name) => "a shell command".to_owned(),
        None => return None,
    };
    let message = format!("`{name}` is also {rival}, so a model may call one for the other");
    Some(RULE.finding(message, "Name the tool for its own domain").pointer("/name"))
}
