//! Everything that can be said of one server apart from any machine: its review, and what each
//! harness would make of it with no settings.

use std::collections::HashMap;

use harnesses::harness::Profile;
use harnesses::model::offer::Connected;

use super::Review;
use crate::audit::Cost;
use crate::audit::tokens::{Basis, Counter, Model};
use crate::base::redact::Mask;
use crate::judge::definition::tool_list::ToolList;
use crate::judge::rule::{Finding, Severity};
use crate::judge::rules::compatibility::{self, Exposure};
use crate::judge::rules::safety::shadows_builtin;
use crate::mcp::catalog::Listed;

/// What harnesses are told that the server is called, unless its author says.
pub const DEFAULT_SERVER_NAME: &str = "server";

pub struct Linted {
    pub listed: Listed,
    /// The server's name in a config, which harnesses put before its tools' names.
    pub name: String,
    pub review: Review,
    pub costs: Vec<DefaultCost>,
    /// The review's, and those of the harnesses.
    pub findings: Vec<Finding>,
    pub gap: Option<Gap>,
}

/// Why only a part of the server was seen. No gate passes a server with a gap.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    /// A saved list has a cursor to a further page.
    OnePage,
    /// The source code leaves parts of some definitions open, or even which tools there are.
    Source { has_every_tool: bool },
}

/// What the server costs a harness that has its default settings.
pub struct DefaultCost {
    pub profile: &'static Profile,
    pub basis: Basis,
    pub cost: Cost,
}

impl Linted {
    /// `name` must be masked. A provider's list (not `is_mcp`) never passes through a harness, so
    /// it gets their costs for comparison but none of their findings.
    pub fn new(listed: Listed, name: String, is_mcp: bool) -> Self {
        let review = Review::new(&listed, is_mcp);
        let mut findings: Vec<Finding> = review.all_findings().cloned().collect();
        let servers = [Connected { entry: None, name: &name, catalogue: &listed.catalogue }];
        let mut costs = Vec::new();
        for harness in harnesses::all() {
            let session = harness.default_session();
            let (profile, offer) = (harness.profile(), session.offer(&servers));
            if is_mcp {
                let found = compatibility::in_session(&Exposure {
                    profile,
                    servers: &servers,
                    offer: &offer,
                });
                let of_harness =
                    found.into_iter().filter(|finding| finding.rule.id != shadows_builtin::RULE.id);
                findings.extend(of_harness.map(|finding| Finding { server: None, ..finding }));
            }
            let basis = Model::of(harness, &*session).basis;
            costs.push(DefaultCost {
                profile,
                basis,
                cost: Cost::of_offer(&offer, &Counter::new(basis)),
            });
        }
        // Most harnesses put the server's name first, so a bare name that clashes is only info.
        let profiles: Vec<_> = costs.iter().map(|cost| cost.profile).collect();
        let names = review.tools.iter().map(|tool| &tool.name);
        findings.extend(names.filter_map(|name| {
            Some(shadows_builtin::check(name, &profiles)?.tool(name).severity(Severity::Info))
        }));
        Self { listed, name, review, costs, findings, gap: None }
    }

    pub fn of_list(list: ToolList, name: &str, mask: &Mask) -> Self {
        let (is_mcp, gap) = (list.is_mcp, list.is_partial.then_some(Gap::OnePage));
        Self { gap, ..Self::new(list.masked(mask), mask.apply(name).into_owned(), is_mcp) }
    }

    /// Changes or withdraws each finding, and scores again. `revise` is also given the index of
    /// the finding's tool.
    pub fn revise(&mut self, revise: impl Fn(Finding, Option<usize>) -> Option<Finding>) {
        let review = &mut self.review;
        let beyond_review = self.findings.split_off(review.all_findings().count());
        let names = review.tools.iter().map(|tool| tool.name.clone());
        let indexes: HashMap<String, usize> = names.zip(0..).collect();
        let by_name = |finding: Finding| {
            let index = finding.tool.as_ref().and_then(|name| indexes.get(name)).copied();
            revise(finding, index)
        };
        review.findings = review.findings.drain(..).filter_map(&by_name).collect();
        for (index, tool) in review.tools.iter_mut().enumerate() {
            tool.findings = tool
                .findings
                .drain(..)
                .filter_map(|finding| revise(finding, Some(index)))
                .collect();
        }
        review.set_scores();
        self.findings = review.all_findings().cloned().collect();
        self.findings.extend(beyond_review.into_iter().filter_map(&by_name));
    }
}
