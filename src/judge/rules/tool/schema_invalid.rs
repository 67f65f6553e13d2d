use super::subject::Subject;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "schema-invalid",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A tool's input schema is missing or is not of `type: object`, or its `properties` or \
        `required` has the wrong type. The tool's grade is then F. An OpenAI, Anthropic or \
        Gemini list may omit the type.",
    why: "Harnesses drop such a tool, and some drop its whole server.",
    example: r#"{"name": "get_time", "inputSchema": {}}"#,
    fix: "Give every tool a schema of `type: object`, even one without parameters.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let schema = subject.tool.schema.root;
    let (properties, required) = (&schema["properties"], &schema["required"]);
    let (fault, fix, key) = if schema.is_null() {
        ("is missing", r#"Add an `inputSchema`, at least `{"type": "object"}`"#, "")
    } else if schema.as_object().is_some_and(|members| members.keys().eq(["$schema"])) {
        // To add `type` would pass the rule, and leave the tool without its parameters.
        let fix = "Repair what generates it: zod-to-json-schema gives this for a zod 4 schema";
        ("has lost everything but `$schema`", fix, "")
    } else if schema["type"] != "object" {
        ("is not of type `object`", r#"Set `"type": "object"` at the schema's root"#, "")
    } else if !properties.is_null() && !properties.is_object() {
        ("has `properties` that are no object", "Make `properties` an object", "/properties")
    } else if !required.is_null() && !required.is_array() {
        ("has a `required` that is no array", "Make `required` an array of names", "/required")
    } else {
        return None;
    };
    let message = format!("The input schema {fault}, so harnesses refuse the tool");
    Some(RULE.finding(message, fix).pointer(format!("/inputSchema{key}")))
}
