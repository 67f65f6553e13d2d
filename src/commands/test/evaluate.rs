//! Lints the tools, applies the policy and computes the scores, before any report is made.

use std::path::Path;

use super::behaviour::Scores;
use super::examine::Examined;
use super::plan::Plan;
use super::readiness::{self, Parts, Readiness, Weights};
use crate::base::redact::Mask;
use crate::judge::grade::lint::Linted;
use crate::judge::policy::{Coverage, Measures, Policy, Spend, Verdict};
use crate::judge::rule::Finding;
use crate::judge::rules::compatibility::large_result;

pub struct Evaluator<'a> {
    /// The server's name in users' configs.
    pub name: &'a str,
    pub dry_run: bool,
    pub weights: Weights,
    pub policy: &'a Policy,
    pub folder: &'a Path,
    pub mask: &'a Mask,
}

pub struct Evaluation {
    /// `None` for a server that could not be listed.
    pub linted: Option<Linted>,
    pub plan: Plan,
    pub scores: Scores,
    pub readiness: Readiness,
    pub verdict: Verdict,
}

impl Evaluator<'_> {
    /// `parts` holds the parts of readiness that were assessed without the tool list.
    pub fn evaluate(self, examined: Option<Examined>, mut parts: Parts) -> Evaluation {
        let Self { name, dry_run, weights, policy, folder, mask } = self;
        let (mut linted, mut plan) = (None, Plan::default());
        if let Some(examined) = examined {
            let name = mask.apply(name).into_owned();
            let review = &linted.insert(Linted::new(examined.listed, name, true)).review;
            parts.definitions = readiness::definitions(review).filter(|_| !dry_run);
            parts.protocol = examined.protocol;
            plan = examined.plan;
        }
        // The gates need the score, and the score needs the findings that the policy leaves.
        let mut findings =
            linted.as_ref().map(|linted| linted.findings.clone()).unwrap_or_default();
        findings.extend(large_results(&plan));
        let coverage = Coverage { rules: Vec::new(), folder };
        let mut verdict = policy.judge(&findings, &coverage, &Measures::default(), mask);
        let scores = Scores::new(&plan, &verdict.findings);
        let tokens = linted.as_ref().map_or(0, |linted| linted.review.footprint.total);
        let partial = linted.is_none();
        let measures = Measures {
            findings_gap: partial.then(|| "the server was not listed".into()),
            grades: Some(vec![("behaviour".into(), scores.grade())]),
            spends: Some(vec![Spend { by: "the server".into(), tokens, partial }]),
        };
        verdict.gates = policy.gates.judge(&verdict.findings, &measures);
        Evaluation { linted, plan, scores, readiness: Readiness::new(parts, weights), verdict }
    }
}

fn large_results(plan: &Plan) -> impl Iterator<Item = Finding> {
    plan.tools.iter().flatten().filter_map(|tool| {
        let largest = tool.trials.iter().filter_map(|trial| trial.judged.result_bytes).max()?;
        Some(large_result::check(largest)?.tool(&tool.name))
    })
}
