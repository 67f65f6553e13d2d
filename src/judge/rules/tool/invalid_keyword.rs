use harnesses::model::offer::metaschema;

use super::schema_invalid;
use super::subject::Subject;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "invalid-keyword",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A keyword of a tool's input schema has a value that JSON Schema 2020-12 does not allow.",
    why: "Anthropic's API refuses a request that holds such a schema, so a harness drops the tool \
        or fails on every message.",
    example: r#"{"type": "integer", "minimum": 0, "exclusiveMinimum": true}"#,
    fix: "Write the keyword as JSON Schema 2020-12 has it.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let below = metaschema::first_fault(subject.tool.schema.root)?;
    let keyword = below.rsplit('/').next().unwrap_or_default();
    let fix = match keyword {
        "exclusiveMinimum" | "exclusiveMaximum" => {
            format!("Give `{keyword}` the bound itself, as a number")
        }
        "items" => "Give `items` one schema, or list the positions in `prefixItems`".to_owned(),
        "required" => "List the names in a `required` beside `properties`".to_owned(),
        _ => format!("Write `{keyword}` as JSON Schema 2020-12 has it"),
    };
    let message = format!(
        "`{keyword}` in the input schema is not valid JSON Schema 2020-12, so a provider may refuse every request"
    );
    let finding = RULE.finding(message, fix).pointer(format!("/inputSchema{below}"));
    schema_invalid::check(subject).is_none().then(|| finding.rests_on(&[Basis::Schema]))
}
