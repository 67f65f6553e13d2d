use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "too-many-tools",
    severity: Severity::High,
    needs: Needs::Tools,
    what: "A session has more tools than its harness or provider accepts.",
    why: "Requests fail, or tools are left out.",
    example: "Three servers of 200 tools each",
    fix: "Switch off servers or filter their tools, starting with the largest.",
};
