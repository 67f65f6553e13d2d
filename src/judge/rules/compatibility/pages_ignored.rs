use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "pages-ignored",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A server lists its tools in pages, and a harness does not read them all.",
    why: "The tools on the later pages never reach the model.",
    example: r#"{"tools": ["..."], "nextCursor": "page-2"}"#,
    fix: "Return all tools in one page.",
};
