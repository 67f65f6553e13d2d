use crate::judge::rule::{Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "text-cut",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "A harness cuts a tool's description or a server's instructions short. The \
        finding is info when the rest arrives once the model looks a tool up.",
    why: "The model never reads the rest, where warnings and limits tend to stand.",
    example: "A description of 5,000 characters",
    fix: "Shorten the text, and put what matters first.",
};
