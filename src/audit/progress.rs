//! Tells stderr what is about to start, and shows progress.

use harnesses::Host;
use harnesses::model::entry::{Entry, Transport};
use harnesses::model::launch::Target;
use indexmap::{IndexMap, IndexSet};

use super::plan::{HarnessPlan, Plan, Step};
use crate::base::output::Progress;
use crate::base::place::Folders;
use crate::base::prose::counted;
use crate::base::redact::{Mask, Safe, safe};
use crate::base::{debug, output};
use crate::mcp::Event;

pub struct LaunchProgress {
    progress: Progress,
    /// Each job's server and harness.
    labels: Vec<Safe>,
}

/// Where one line of the launch plan is configured.
#[derive(Default)]
struct ConfiguredIn {
    harnesses: IndexSet<Safe>,
    files: IndexSet<Safe>,
    by_project: bool,
}

impl LaunchProgress {
    pub fn new(host: &Host, plan: &Plan, mask: &Mask) -> Self {
        let jobs = &plan.jobs;
        let progress = Progress::new(jobs.len());
        let folders = Folders::of(host, mask);
        let mut labels = vec![Safe::default(); jobs.len()];
        let mut lines: IndexMap<_, ConfiguredIn> = IndexMap::new();
        for HarnessPlan { config, steps } in &plan.harnesses {
            for (entry, step) in config.setup.entries.iter().zip(steps) {
                let Step::Run { job, in_empty_folder, .. } = step else { continue };
                let (name, harness) = (mask.line(&entry.name).cut(60), config.profile().name);
                labels[*job] = safe!("{} ({})", name, harness);
                let target = &jobs[*job].target;
                let helper =
                    matches!(target, Target::Remote(remote) if remote.header_helper.is_some());
                let command = safe!(
                    "{}{}{}",
                    command_of(entry, mask).unwrap_or_default().cut(100),
                    if helper { " and its header helper" } else { "" },
                    if *in_empty_folder { ", in an empty folder" } else { "" },
                );
                let ConfiguredIn { harnesses, files, by_project } =
                    lines.entry((name, command)).or_default();
                *by_project |= entry.shaped_by_project;
                harnesses.insert(harness.into());
                files.insert(folders.short(&mask.path(&entry.at.path)));
            }
        }
        progress.tell(&"Launching the servers to list their tools. No tool is called.".into());
        // A log gets the whole plan. A person needs to see only what the project has them run.
        lines.retain(|_, line| line.by_project || !output::stderr_is_terminal());
        for ((name, command), ConfiguredIn { harnesses, files, .. }) in lines {
            let [harnesses, files] = [harnesses, files].map(|names| Safe::join(names, ", "));
            progress.tell(&safe!("  {} ({}): {}, from {}", name, harnesses, command, files));
        }
        Self { progress, labels }
    }

    /// Nothing that a server said is shown here: the mask is not complete until all have answered.
    pub fn update(&self, event: &Event) {
        match event {
            Event::Started(job) => self.progress.describe(&self.labels[*job]),
            Event::Finished(job, outcome) => {
                let result = match &outcome.result {
                    Ok(listing) => counted(listing.catalogue.tools.len(), "tool"),
                    Err(failure) if failure.needs_auth() => "needs authentication".into(),
                    Err(_) => "failed".into(),
                };
                let seconds = outcome.elapsed.as_secs_f64();
                self.progress.advance();
                debug::log(|| safe!("{} after {:.1} s: {}", self.labels[*job], seconds, result));
            }
        }
    }
}

/// An entry's command line or URL, as written.
pub fn command_of(entry: &Entry, mask: &Mask) -> Option<Safe> {
    Some(match entry.transport? {
        Transport::Stdio => mask.command_line(&entry.written.words()),
        Transport::Http | Transport::Sse | Transport::WebSocket => {
            mask.url(entry.written.url()?.text())
        }
    })
}
