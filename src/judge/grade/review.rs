//! Runs every rule that needs no harness over one server's list, and scores it.

use std::collections::HashMap;

use serde_json::Value;

use super::losses;
use super::score::{self, Grade};
use crate::base::redact::Exposed;
use crate::judge::definition::effect::Effect;
use crate::judge::definition::footprint::{Footprint, ToolFootprint};
use crate::judge::definition::tool::{Tool, label};
use crate::judge::rule::{Finding, Severity};
use crate::judge::rules::{self, safety};
use crate::mcp::catalog::Listed;

pub struct Review {
    /// `None` for a server without tools.
    pub score: Option<u32>,
    pub grade: Option<Grade>,
    /// One for each listed tool.
    pub tools: Vec<ToolReview>,
    /// Those on the list as a whole and on the instructions.
    pub findings: Vec<Finding>,
    pub footprint: Footprint,
    /// These only lower the scores: each harness reports its own losses.
    losses: HashMap<Option<usize>, Finding>,
}

pub struct ToolReview {
    pub name: String,
    pub score: u32,
    pub grade: Grade,
    pub effect: Effect,
    pub read_only_hint: Option<bool>,
    /// If not, the rules that read English were skipped.
    pub is_english: bool,
    pub footprint: ToolFootprint,
    pub findings: Vec<Finding>,
}

impl Review {
    /// `is_mcp` is false for a model provider's tool list, which has no annotations to miss.
    pub fn new(listed: &Listed, is_mcp: bool) -> Self {
        let catalogue = &listed.catalogue;
        let tools: Vec<Tool> = catalogue.tools.iter().map(Tool::read).collect();
        let siblings = rules::tool::Siblings::new(&tools);
        let leaks = leaks_by_tool(listed);
        let check_safety = |content: &Value, tool: Option<usize>| {
            let leak = leaks.get(&tool).copied();
            safety::check(&safety::Subject { content, is_instructions: tool.is_none(), leak })
        };

        let review_tool = |(index, tool): (usize, &Tool)| {
            let subject = rules::tool::Subject::new(tool, index, &siblings, is_mcp);
            ToolReview::new(index, &subject, check_safety(tool.definition, Some(index)))
        };
        let reviews: Vec<ToolReview> = tools.iter().enumerate().map(review_tool).collect();
        let on_instructions = check_safety(&catalogue.instructions.clone().into(), None);

        let tokens: Vec<usize> = reviews.iter().map(|tool| tool.footprint.tokens).collect();
        let footprint = Footprint::new(tokens.iter().sum(), catalogue.instructions.as_deref());

        let subject = rules::server::Subject { listed, tools: &tools, footprint: &footprint };
        let mut findings = rules::server::check(&subject);
        findings.extend(on_instructions);
        let losses =
            if is_mcp { losses::worst_by_tool(catalogue, &tokens) } else { HashMap::new() };
        let mut review =
            Self { score: None, grade: None, tools: reviews, findings, footprint, losses };
        review.set_scores();
        review
    }

    /// Sets every score and grade from the findings.
    pub fn set_scores(&mut self) {
        let counted = |index: usize| {
            let findings = &self.tools[index].findings;
            // A high finding is most likely the cause of the loss, which must not count twice.
            let has_cause = findings.iter().any(|finding| finding.severity == Severity::High);
            findings.iter().chain(self.losses.get(&Some(index)).filter(|_| !has_cause))
        };
        let indexes = 0..self.tools.len();
        let scores: Vec<u32> = indexes.clone().map(counted).map(score::of_tool).collect();
        let on_list = self.findings.iter().chain(self.losses.get(&None));
        self.score = score::of_server(&scores, on_list, indexes.flat_map(counted));
        for (tool, score) in self.tools.iter_mut().zip(scores) {
            (tool.score, tool.grade) = (score, Grade::of(score));
        }
        self.grade = self.score.map(Grade::of);
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.tools.iter().flat_map(|tool| &tool.findings))
    }
}

impl ToolReview {
    /// Not yet scored.
    fn new(index: usize, subject: &rules::tool::Subject, on_safety: Vec<Finding>) -> Self {
        let tool = subject.tool;
        let name = label(tool.definition, index);
        let scored = rules::tool::check(subject);
        let findings = scored.into_iter().chain(on_safety).chain(rules::compatibility::check(tool));
        Self {
            findings: findings.map(|finding| finding.tool(&name)).collect(),
            name,
            score: 0,
            grade: Grade::F,
            effect: tool.effect,
            read_only_hint: tool.hint("readOnlyHint"),
            is_english: tool.is_english,
            footprint: subject.footprint,
        }
    }
}

/// The first secret in each tool. The key `None` stands for the instructions.
fn leaks_by_tool(listed: &Listed) -> HashMap<Option<usize>, &Exposed> {
    listed.leaks.iter().rev().map(|leak| (leak.tool, &leak.secret)).collect()
}
