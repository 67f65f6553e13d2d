use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "tool-list-lost",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "One tool's definition, or the size of the list, makes a harness discard all tools of \
        the server. It is reported on the tool that causes it.",
    why: "The server looks connected and offers nothing.",
    example: r#"{"properties": {"anything": true}}"#,
    fix: "Change the part of the definition that the finding points to, or filter the tool out \
        in the server.",
};
