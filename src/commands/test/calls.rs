//! Makes the planned calls, one at a time.

use std::time::Instant;

use serde_json::json;

use super::cases::{Case, CaseKind};
use super::judge::{self, CaseOutcome, Judged};
use super::plan::{Plan, Planned};
use super::session::Session;
use crate::base::output::Progress;
use crate::base::redact::{Mask, safe};
use crate::mcp::catalog::Failed;

/// After this many in a row, a tool's other cases of that kind are not worth the wait.
const MAX_TIMEOUTS: usize = 3;

pub struct Trial {
    /// The tool's place in the list.
    pub tool: usize,
    pub case: Case,
    pub judged: Judged,
    pub latency_ms: Option<u64>,
}

pub struct Caller<'s, 'd> {
    pub session: &'s mut Session<'d>,
    /// Whether to ping after each call, so that a crash just after an answer is put down to the
    /// call that caused it.
    pub pings: bool,
    pub mask: &'s Mask,
}

impl Caller<'_, '_> {
    /// All valid cases go first, so that none suffers from what an edge case broke.
    pub async fn run(mut self, plan: &Plan) -> Vec<Trial> {
        let progress = Progress::new(plan.callable().map(|(_, tool)| tool.cases.len()).sum());
        let mut trials = Vec::new();
        for kind in [CaseKind::Valid, CaseKind::Edge] {
            for (index, tool) in plan.callable() {
                progress.describe(&safe!("calling {}", self.mask.line(&tool.name)));
                let mut timeouts = 0;
                for case in tool.cases.iter().filter(|case| case.kind == kind) {
                    let (judged, latency_ms) = match timeouts {
                        MAX_TIMEOUTS => (Judged::not_run("the tool kept timing out"), None),
                        _ => self.call(tool, case).await,
                    };
                    timeouts = match judged.outcome {
                        CaseOutcome::TimedOut => timeouts + 1,
                        CaseOutcome::NotRun => timeouts,
                        _ => 0,
                    };
                    trials.push(Trial { tool: index, case: case.clone(), judged, latency_ms });
                    progress.advance();
                }
            }
        }
        trials.sort_by_key(|trial| trial.tool);
        trials
    }

    async fn call(&mut self, tool: &Planned, case: &Case) -> (Judged, Option<u64>) {
        if let Err(failure) = self.session.connect().await {
            let cause = Failed::new(&failure, self.mask).cause;
            return (Judged::not_run(safe!("the server did not come back: it {}", cause)), None);
        }
        let params = json!({"name": tool.name, "arguments": case.arguments});
        let start = Instant::now();
        let reply = self.session.request("tools/call", params, self.session.timeout()).await;
        let latency_ms = reply.is_ok().then(|| start.elapsed().as_millis() as u64);
        if self.pings
            && reply.is_ok()
            && let Err(failure) = self.session.probe("ping").await
        {
            return (judge::after_answer(&failure, self.mask), latency_ms);
        }
        (judge::reply(case.kind, &reply, tool.output_schema.as_ref(), self.mask), latency_ms)
    }
}

/// The plan of a dry run, as trials that were not run.
pub fn unsent(plan: &Plan) -> Vec<Trial> {
    let trials = plan.callable().flat_map(|(index, tool)| {
        tool.cases.iter().map(move |case| Trial {
            tool: index,
            case: case.clone(),
            judged: Judged::not_run("this is a dry run"),
            latency_ms: None,
        })
    });
    trials.collect()
}
