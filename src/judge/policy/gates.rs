//! Gates. One that fails on what was seen has failed; otherwise it passes only if all was seen.

use std::collections::HashMap;

use super::{Finding, Gate, GateKind, Outcome};
use crate::base::prose::{counted, harness_name, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::grade::Grade;
use crate::judge::rule::Severity;

const NAMES_SHOWN: usize = 5;

#[derive(Default)]
pub struct Gates {
    pub fail_on: Option<Severity>,
    pub fail_under: Option<Grade>,
    pub max_tokens: Option<usize>,
    /// By harness id. Each takes the place of `max_tokens`.
    pub budgets: HashMap<String, usize>,
}

/// What a command saw, for the gates beyond its findings.
#[derive(Default)]
pub struct Measures {
    /// Why there may be more findings than were found.
    pub findings_gap: Option<Safe>,
    /// Each server's grade; `None` for one that was not listed. Left out by a command that has
    /// no grades, to which a policy's gate then does not apply.
    pub grades: Option<Vec<(Safe, Option<Grade>)>>,
    pub spends: Option<Vec<Spend>>,
}

/// Tokens in every request.
pub struct Spend {
    /// A harness's id, or what else spends them.
    pub by: Safe,
    pub tokens: usize,
    /// `tokens` leaves out a server that was not listed.
    pub partial: bool,
}

impl Gates {
    pub fn judge(&self, findings: &[Finding], measures: &Measures) -> Vec<Gate> {
        let failing = |level| findings.iter().filter(|finding| finding.severity >= level).count();
        let by_findings = self
            .fail_on
            .map(|level| findings_gate(level, failing(level), measures.findings_gap.as_ref()));
        by_findings.into_iter().chain(self.judge_measures(measures)).collect()
    }

    pub fn judge_measures(&self, measures: &Measures) -> impl Iterator<Item = Gate> {
        let by_grades = self
            .fail_under
            .zip(measures.grades.as_deref())
            .map(|(least, all)| grade_gate(least, all));
        by_grades
            .into_iter()
            .chain(measures.spends.as_deref().and_then(|spends| self.token_gate(spends)))
    }

    fn token_gate(&self, spends: &[Spend]) -> Option<Gate> {
        let budget =
            |spend: &Spend| self.budgets.get(spend.by.as_str()).copied().or(self.max_tokens);
        let gated: Vec<(&Spend, usize)> =
            spends.iter().filter_map(|spend| Some((spend, budget(spend)?))).collect();
        if gated.is_empty() && self.max_tokens.is_none() {
            return None;
        }
        let over = gated.iter().filter(|(spend, budget)| spend.tokens > *budget);
        let over = over.map(|(spend, budget)| {
            safe!(
                "{} spends an estimated {} tokens, over the budget of {}",
                harness_name(&spend.by),
                number(spend.tokens),
                number(*budget)
            )
        });
        let partial: Vec<Safe> = gated
            .iter()
            .filter(|(spend, _)| spend.partial)
            .map(|(spend, _)| harness_name(&spend.by))
            .collect();
        let gap = (!partial.is_empty())
            .then(|| safe!("not every server of {} was listed", some_of(&partial, NAMES_SHOWN)));
        let costliest = gated
            .iter()
            .max_by_key(|(spend, _)| spend.tokens)
            .filter(|(spend, _)| spend.tokens > 0);
        let passed = costliest.map_or("no tokens are spent".into(), |(spend, budget)| {
            let (name, tokens) = (harness_name(&spend.by), number(spend.tokens));
            safe!(
                "{} spends an estimated {} tokens, within the budget of {}",
                name,
                tokens,
                number(*budget)
            )
        });
        Some(gate(GateKind::MaxTokens, &over.collect::<Vec<_>>(), gap, passed))
    }
}

pub fn findings_gate(level: Severity, failing: usize, gap: Option<&Safe>) -> Gate {
    let or_above = if level == Severity::High { "" } else { " or above" };
    let failures = (failing > 0)
        .then(|| safe!("{} at {}{}", counted(failing, "finding"), level.word(), or_above));
    gate(
        GateKind::FailOn,
        failures.as_slice(),
        gap.cloned(),
        safe!("no finding at {}{}", level.word(), or_above),
    )
}

fn grade_gate(least: Grade, grades: &[(Safe, Option<Grade>)]) -> Gate {
    let below = grades.iter().filter_map(|(name, grade)| {
        Some(safe!("{} has {}", name, grade.filter(|grade| *grade < least)?.letter()))
    });
    let ungraded: Vec<Safe> =
        grades.iter().filter(|(_, grade)| grade.is_none()).map(|(name, _)| name.clone()).collect();
    let gap = (!ungraded.is_empty())
        .then(|| safe!("there is no grade for {}", some_of(&ungraded, NAMES_SHOWN)));
    gate(
        GateKind::FailUnder,
        &below.collect::<Vec<_>>(),
        gap,
        safe!("no grade is below {}", least.letter()),
    )
}

fn gate(gate: GateKind, failures: &[Safe], gap: Option<Safe>, passed: Safe) -> Gate {
    let (outcome, detail) = match gap {
        _ if !failures.is_empty() => (Outcome::Failed, some_of(failures, NAMES_SHOWN)),
        Some(gap) => (Outcome::Unjudged, gap),
        None => (Outcome::Passed, passed),
    };
    Gate { gate, outcome, detail }
}
