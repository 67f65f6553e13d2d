use crate::base::prose::number;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "large-result",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "In `toolscore test`, a tool returns more text than a harness passes on. When no \
        recorded harness passes it on, the finding is high and the case fails.",
    why: "The harness cuts the result or puts it in a file, and what does arrive fills the \
        context.",
    example: "A `list_orders` that returns every order, in 400 kB",
    fix: "Return a page or a summary by default, and a cursor for the rest.",
};

/// The recorded harnesses by name, each with the bytes of a result that it passes on.
fn limits() -> impl Iterator<Item = (&'static str, usize)> {
    let profiles = harnesses::all().into_iter().map(|harness| harness.profile());
    profiles.filter_map(|profile| Some((profile.name, profile.result_limit?)))
}

pub fn is_over_every_limit(bytes: usize) -> bool {
    limits().all(|(_, limit)| bytes > limit)
}

/// `bytes` is the size of the tool's largest result.
pub fn check(bytes: usize) -> Option<Finding> {
    let passed: Vec<_> = limits().filter(|(_, limit)| bytes > *limit).collect();
    let lowest = passed.iter().map(|(_, limit)| *limit).min()?;
    let names = Vec::from_iter(passed.iter().map(|(name, _)| *name)).join(", ");
    let message = format!("A result has {} bytes, which is cut short in {names}", number(bytes));
    let fix =
        format!("Return under {} bytes by default, and a cursor for the rest", number(lowest));
    let severity = if is_over_every_limit(bytes) { Severity::High } else { Severity::Medium };
    Some(RULE.finding(message, fix).severity(severity))
}
