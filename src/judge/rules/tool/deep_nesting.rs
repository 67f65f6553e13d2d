use super::subject::Subject;
use crate::judge::definition::schema::Parameter;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "deep-nesting",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A parameter holds objects nested over three levels deep.",
    why: "Models misplace fields in deep structures, and some harnesses cut them off.",
    example: r#"{"query": {"filter": {"range": {"from": {"year": 2030}}}}}"#,
    fix: "Flatten the parameters, or split the tool.",
};

const MAX_LEVELS: usize = 3;

pub fn check(subject: &Subject) -> Option<Finding> {
    let levels =
        |parameter: &Parameter| parameter.depth - usize::from(!parameter.has_type("object"));
    let deep = subject.tool.parameters.iter().find(|parameter| levels(parameter) > MAX_LEVELS)?;
    let message = format!(
        "Objects are nested over {MAX_LEVELS} levels deep at `{}`, where a model easily misplaces a field",
        deep.name
    );
    let finding = RULE.finding(message, "Flatten the parameters, or split the tool");
    Some(finding.pointer(subject.tool.pointer(deep.node)))
}
