use serde_json::Value;

use super::Subject;
use crate::judge::definition::schema::Schema;
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};
use crate::judge::rules::wording::quoted;

pub static RULE: Rule = Rule {
    id: "required-not-in-schema",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A `required` list names something that is not a property.",
    why: "A model cannot supply what it is not told of, and some providers refuse the whole \
        request.",
    example: r#"{"properties": {"city": {"type": "string"}}, "required": ["town"]}"#,
    fix: "Add the property, or take its name out of `required`.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let schema = &subject.tool.schema;
    schema.nodes.iter().enumerate().find_map(|(index, node)| {
        let required = node.value["required"].as_array()?;
        // An alternative may require what its parent or a sibling defines.
        let mut forms = schema.forms(schema.owner(index));
        forms.extend(schema.forms(node.value));
        if forms.iter().any(|form| has_unseen_properties(form, schema)) {
            return None;
        }
        let is_defined = |name: &str| forms.iter().any(|form| form["properties"].get(name).is_some());
        let missing = quoted(required.iter().filter_map(Value::as_str).filter(|name| !is_defined(name)))?;
        let message = format!("The schema requires {missing} but has no such property, so a model cannot make a valid call");
        let finding = RULE.finding(message, "Add the property, or take its name out of `required`");
        Some(finding.pointer(subject.tool.pointer(index) + "/required").rests_on(&[Basis::Schema]))
    })
}

fn has_unseen_properties(form: &Value, schema: &Schema) -> bool {
    form["patternProperties"].is_object() || schema.has_unresolved_reference(form)
}
