//! Makes the planned calls, one at a time.

use std::time::Instant;

use super::cases::CaseKind;
use super::outcome::{self, CaseOutcome, Judged};
use super::plan::Plan;
use super::session::Session;
use crate::base::output::Progress;
use crate::base::redact::{Mask, safe};
use crate::mcp::Request;

/// After this many timeouts in a row, a tool's remaining cases of that kind are not run.
const MAX_TIMEOUTS: usize = 3;

/// Fills in the result of each of the plan's trials. All valid cases go first, so that none suffers
/// from what an edge case broke. With `pings`, a ping follows each call, so that a crash just after
/// an answer is attributed to the call that caused it.
pub async fn run(plan: &mut Plan, session: &mut Session<'_>, pings: bool, mask: &Mask) {
    let progress = Progress::new(plan.trials().count());
    for kind in [CaseKind::Valid, CaseKind::Edge] {
        for tool in plan.tools.iter_mut().flatten() {
            progress.describe(&safe!("calling {}", mask.line(&tool.name)));
            let mut timeouts = 0;
            for trial in tool.trials.iter_mut().filter(|trial| trial.case.kind == kind) {
                trial.judged = if timeouts == MAX_TIMEOUTS {
                    Judged::not_run("the tool kept timing out")
                } else if let Err(failure) = session.connect().await {
                    Judged::not_run(safe!(
                        "the server did not come back: it {}",
                        failure.masked(mask)
                    ))
                } else {
                    let call = Request::call(&tool.name, &tool.input_schema, &trial.case.arguments);
                    let start = Instant::now();
                    let reply = session.request(call, session.timeout()).await;
                    trial.latency_ms = reply.is_ok().then(|| start.elapsed().as_millis() as u64);
                    if pings
                        && reply.is_ok()
                        && let Err(failure) = session.probe("ping").await
                    {
                        outcome::after_answer(&failure, mask)
                    } else {
                        outcome::reply(kind, &reply, tool.output_schema.as_ref(), mask)
                    }
                };
                timeouts = match trial.judged.outcome {
                    CaseOutcome::TimedOut => timeouts + 1,
                    CaseOutcome::NotRun => timeouts,
                    _ => 0,
                };
                progress.advance();
            }
        }
    }
}
