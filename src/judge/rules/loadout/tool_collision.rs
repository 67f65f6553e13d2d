use harnesses::model::offer::tool_name;

use crate::audit::Audit;
use crate::base::prose::counted;
use crate::judge::collisions::{Likeness, Overlap};
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "tool-collision",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "Tools of two servers have similar descriptions, or the same name where one of the two \
        is unclear. There is one finding for each pair of servers; the JSON report lists the \
        tools under `collisions`.",
    why: "The model has to guess between them, and the wrong one acts on the wrong system.",
    example: r#"two servers that each offer "search_issues":
"Searches the issues of a project by text, label or author.""#,
    fix: "Switch one server off where it is not needed, or hide its overlapping tools.",
};

const EXAMPLES: usize = 3;

pub fn check(audit: &Audit, overlaps: &[Overlap]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for overlap in overlaps {
        let loadout = &audit.loadouts[overlap.loadout];
        let name = |tool: usize| tool_name(loadout.definition(&loadout.offer.tools[tool]));
        let alike =
            || overlap.pairs.iter().filter(|(_, likeness)| **likeness != Likeness::SameExposedName);
        let example = |(&(a, b), _): (&(usize, usize), _)| match (name(a), name(b)) {
            (a, b) if a == b => format!("`{a}`"),
            (a, b) => format!("`{a}` and `{b}`"),
        };
        let examples: Vec<String> = alike().take(EXAMPLES).map(example).collect();
        if examples.is_empty() {
            continue;
        }
        let [first, second] =
            overlap.members.map(|member| &loadout.entries()[loadout.members[member].entry]);
        let message = format!(
            "`{}` and `{}` have {}{} of tools that a model can hardly tell apart: {}{}",
            first.name,
            second.name,
            if overlap.truncated { "at least " } else { "" },
            counted(alike().count(), "pair"),
            examples.join("; "),
            if alike().count() > EXAMPLES { "; …" } else { "" },
        );
        let fix =
            "Switch one of the two off, or hide its overlapping tools with `toolscore trim --drop`";
        findings
            .push(RULE.finding(message, fix).harness(loadout.config.profile().id).entry(second));
    }
    findings
}
