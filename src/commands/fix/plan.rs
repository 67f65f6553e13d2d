//! Picks the fixes to write. Each is laid over the files in memory, and kept only if the harnesses
//! then make of them what was meant. One fix can bring another to light, so this goes in rounds.

use std::collections::HashSet;

use harnesses::document::{Operation, Patch};
use harnesses::model::entry::Entry;
use harnesses::reading::Setup;
use harnesses::{Harness, Host};

use crate::audit::{Audit, Request};
use crate::base::error::Result;
use crate::base::redact::Mask;
use crate::judge::evaluate;
use crate::judge::grade::Reviews;
use crate::judge::policy::{self, Policy};
use crate::judge::rule::Finding;
use crate::write::{Change, effect, permission};

type Examine<'s> = Box<dyn Fn(&Host) -> Result<Examined> + 's>;

/// How often the files are read again at most. A further run goes on from there.
const MAX_TRIALS: usize = 60;

/// What every harness makes of the files.
pub struct Examined {
    pub setups: Vec<(&'static dyn Harness, Setup)>,
    pub findings: Vec<Finding>,
}

/// The files to fix.
pub struct Subject<'s> {
    pub host: Host,
    pub policy: &'s Policy,
    pub examine: Examine<'s>,
    /// Whether the run covers a finding's harness and server.
    pub covers: Box<dyn Fn(&Finding) -> bool + 's>,
}

#[derive(Default)]
pub struct Plan {
    pub change: Change,
    pub fixed: Vec<Finding>,
    /// Each with the cause, as a clause.
    pub refused: Vec<(Finding, String)>,
}

impl<'s> Subject<'s> {
    /// The configs of a machine, as far as `request` covers them.
    pub fn machine(host: Host, request: Request, policy: &'s Policy) -> Self {
        let all = Request {
            harnesses: harnesses::all(),
            harnesses_named: true,
            only: Vec::new(),
            launch: false,
            ..request.clone()
        };
        let examine = move |host: &Host| {
            let audit = Audit::run(host.clone(), all.clone(), &mut Mask::default())?;
            let findings = evaluate::findings(&audit, &policy.servers, &Reviews::default(), &[]);
            let setups = audit
                .loadouts
                .into_iter()
                .map(|loadout| (loadout.config.harness, loadout.config.setup));
            Ok(Examined { setups: setups.collect(), findings })
        };
        let covers = move |finding: &Finding| {
            request.harnesses.iter().any(|harness| finding.harness == Some(harness.profile().id))
                && finding.server.as_ref().is_none_or(|name| request.covers(name))
        };
        Self { host, policy, examine: Box::new(examine), covers: Box::new(covers) }
    }

    pub fn plan(&self) -> Result<Plan> {
        let (mut plan, mut now) = (Plan::default(), (self.examine)(&self.host)?);
        let mut goes_singly = false;
        for _ in 0..MAX_TRIALS {
            let mut batch = self.next_batch(&mut plan, &now);
            batch.truncate(if goes_singly { 1 } else { usize::MAX });
            if batch.is_empty() {
                break;
            }
            match self.trial(&plan.change, &now, &batch)? {
                Ok((change, after)) => {
                    (plan.change, now) = (change, after);
                    plan.fixed.extend(batch);
                }
                Err(cause) if batch.len() == 1 => plan.refused.push((batch.remove(0), cause)),
                Err(_) => goes_singly = true,
            }
        }
        Ok(plan)
    }

    /// Fixes that cannot get in each other's way: one for each server, or one for a whole file.
    fn next_batch(&self, plan: &mut Plan, now: &Examined) -> Vec<Finding> {
        let is_ignored = |finding| {
            let masked = policy::Finding::new(finding, &Mask::default());
            self.policy.ignores_for(&masked, &self.host.cwd).next().is_some()
        };
        let (mut batch, mut taken) = (Vec::new(), HashSet::new());
        let mut open: Vec<&Finding> =
            now.findings.iter().filter(|finding| !finding.fix.patches.is_empty()).collect();
        open.sort_by_key(|finding| finding.server.is_some());
        for finding in
            open.into_iter().filter(|finding| (self.covers)(finding) && !is_ignored(finding))
        {
            let file = &finding.fix.patches[0].file;
            let was_refused =
                plan.refused.iter().any(|(other, _)| other.fix.patches == finding.fix.patches);
            if was_refused
                || taken.contains(&(file, None))
                || taken.contains(&(file, finding.server.as_ref()))
            {
                continue;
            }
            match permission::check(&self.host, now.setups.iter().map(|(_, setup)| setup), file) {
                Ok(()) => {
                    taken.insert((file, finding.server.as_ref()));
                    batch.push(finding.clone());
                }
                Err(refusal) => plan.refused.push((finding.clone(), refusal.cause)),
            }
        }
        batch
    }

    /// The inner error is why the batch is refused.
    fn trial(
        &self,
        so_far: &Change,
        now: &Examined,
        batch: &[Finding],
    ) -> Result<std::result::Result<(Change, Examined), String>> {
        let mut patches: Vec<Patch> =
            batch.iter().flat_map(|finding| finding.fix.patches.clone()).collect();
        patches.sort_by(|a, b| a.file.cmp(&b.file));
        let mut change = so_far.clone();
        if let Err(refusal) = change.add(&self.host, &patches) {
            return Ok(Err(refusal.cause));
        }
        let after = (self.examine)(&change.applied_to(&self.host))?;
        let is_meant = |entry: &Entry| batch.iter().any(|finding| concerns(finding, entry));
        let mut setups = now.setups.iter().zip(&after.setups);
        let unintended = setups.find_map(|((harness, before), (_, after))| {
            effect::unintended(harness.profile().name, before, after, is_meant)
        });
        let remains = batch
            .iter()
            .any(|finding| after.findings.iter().any(|left| is_same_fault(finding, left)));
        Ok(match unintended.or(remains.then(|| "the fix would not be enough".to_owned())) {
            Some(cause) => Err(cause),
            None => Ok((change, after)),
        })
    }
}

/// Whether a fix may change what becomes of an entry.
fn concerns(finding: &Finding, entry: &Entry) -> bool {
    let patch = &finding.fix.patches[0];
    match &finding.server {
        _ if patch.operation == Operation::RemoveStrayCommas => true,
        Some(name) => entry.name == *name,
        None => *entry.at.path == patch.file,
    }
}

/// A file whose syntax was to be mended must then parse.
fn is_same_fault(fixed: &Finding, left: &Finding) -> bool {
    let patch = &fixed.fix.patches[0];
    let is_syntax_fault = left.is_of(&[fixed.rule])
        && left.at.as_ref().is_some_and(|at| *at.path == patch.file && at.keys.to_vec().is_empty());
    left.harness == fixed.harness
        && (left.fix.patches == fixed.fix.patches
            || patch.operation == Operation::RemoveStrayCommas && is_syntax_fault)
}
