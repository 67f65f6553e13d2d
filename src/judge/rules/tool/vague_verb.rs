use super::subject::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::words::first_verb;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "vague-verb",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A description opens with a verb such as \"handle\", \"process\" or \"manage\".",
    why: "Such a verb does not tell whether the tool reads, changes or deletes.",
    example: r#"{"description": "Handles bookings."}"#,
    fix: "Open with what the tool does: list, create, cancel.",
};

static VAGUE: WordList = WordList::new("handle process manage deal do work");

pub fn check(subject: &Subject) -> Option<Finding> {
    subject.purpose?;
    let verb = first_verb(subject.tool.description).filter(|verb| VAGUE.contains(verb))?;
    let message = format!("The description opens with `{verb}`, which does not say what happens");
    let fix = "Open with what the tool does, such as list, create or cancel";
    Some(RULE.finding(message, fix).pointer("/description"))
}
