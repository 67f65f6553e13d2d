use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "short-description",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A description has under three words of its own beyond the tool's name, and another \
        tool's name means much the same. Without such a rival the finding is info.",
    why: "A model picks between the two at random.",
    example: r#"[{"name": "get_room", "description": "Gets it."}, {"name": "read_room"}]"#,
    fix: "Say how the tool differs from the other, and when to use which.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.purpose.filter(|purpose| purpose.repeats_name)?;
    let rival = subject.rival.filter(|_| !subject.mentions_other_tool(subject.own_text));
    let finding = match rival {
        Some(rival) => RULE.finding(
            format!("The description is too short to tell the tool from `{rival}`"),
            "Say how the two differ, and when to use which",
        ),
        None => {
            let fix = "Add what a caller could not guess, if there is anything";
            RULE.finding("The description adds little to the name", fix).severity(Severity::Info)
        }
    };
    Some(finding.pointer("/description").rests_on(&[Basis::Description, Basis::OneList]))
}
