use harnesses::document::Location;

use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unused-ignore",
    severity: Severity::Low,
    needs: Needs::Tools,
    what: "An ignore in the policy matched no finding, in a run that checked its rule on \
        everything.",
    why: "It would hide the next real finding of its kind.",
    example: r#"[[ignore]]
rule = "unpinned-package"
server = "removed-long-ago"
reason = "Tracks our own main branch.""#,
    fix: "Remove the ignore.",
};

pub fn finding(ignored: &Rule, at: &Location) -> Finding {
    RULE.finding(format!("this ignore of `{}` matches no finding", ignored.id), "Remove it").at(at)
}
