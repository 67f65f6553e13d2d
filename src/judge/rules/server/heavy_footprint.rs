use super::Subject;
use crate::judge::definition::footprint::{Band, Footprint};
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "heavy-footprint",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A server's tools and instructions take over 4,000 tokens. The bands are green up to \
        1,500 tokens, yellow up to 4,000, orange up to 8,000, and red above.",
    why: "A harness that sends definitions in full spends that much of the context before the \
        user has typed a word.",
    example: "40 tools of 250 tokens each",
    fix: "Shorten the largest definitions, or let users choose sets of tools.",
};

pub fn check(subject: &Subject) -> Option<Finding> {
    let Footprint { total, band, .. } = subject.footprint;
    (*band >= Band::Orange).then(|| {
        let message = format!(
            "The tools and instructions take {total} tokens, which is in the {} band",
            band.label()
        );
        RULE.finding(message, "Shorten the largest definitions, or let users choose sets of tools")
    })
}
