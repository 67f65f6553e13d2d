use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "schema-cut",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A harness removes descriptions or structure from a schema to make it fit.",
    why: "The model must fill in parameters that it is told little or nothing about.",
    example: "An input schema of 8 kB",
    fix: "Shorten the schema, or split the tool.",
};
