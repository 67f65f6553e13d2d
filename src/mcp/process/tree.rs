//! The processes that belong to one launch, including those that left its group or session.
//!
//! As a Linux child subreaper we become the parent of every orphan, so all that a server starts
//! stays among our descendants. An orphan that cannot be traced to its launch is ended when no
//! launch is left that might need it.

use std::collections::HashSet;
use std::io;
use std::sync::{Mutex, OnceLock};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rustix::process::{self, WaitOptions};

use super::descendants::{self, Descendant};
use super::group::{ProcessGroup, StopSignal};
use crate::mcp::runtime::lock;

/// How many trees exist. It is locked while one starts, so that the new process is never taken for
/// an orphan.
static LIVE_TREES: Mutex<usize> = Mutex::new(0);
/// Sessions that are never signalled: our own, and those of the children that we inherited, as
/// after `toolscore > >(tee log)`.
static FOREIGN_SESSIONS: OnceLock<HashSet<i32>> = OnceLock::new();

pub struct ProcessTree {
    /// Without `/proc`, only the process group can be signalled.
    group: ProcessGroup,
    /// The leader's session, and each that a member was seen in.
    sessions: HashSet<i32>,
}

impl ProcessTree {
    pub fn spawn(command: CommandWrap) -> io::Result<Self> {
        let mut live_trees = lock(&LIVE_TREES);
        let group = ProcessGroup::spawn(command)?;
        *live_trees += 1;
        let sessions = group.leader_id.iter().map(|leader| leader.as_raw_pid()).collect();
        Ok(Self { group, sessions })
    }

    pub fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.group.leader()
    }

    /// Signals every process of the tree, and returns whether there was any.
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        let Some(descendants) = descendants::list() else {
            return self.group.signal(signal);
        };
        let mut members = HashSet::new();
        for process in &descendants {
            if self.sessions.contains(&process.session) || members.contains(&process.parent) {
                self.sessions.insert(process.session);
                members.insert(process.id.as_raw_pid());
                // The leader is not reaped here, because tokio collects its exit status.
                signal_one(process, signal, Some(process.id) != self.group.leader_id);
            }
        }
        !members.is_empty()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        *lock(&LIVE_TREES) -= 1;
    }
}

pub fn adopt_orphans() {
    let Some((own, inherited)) = descendants::own_session().zip(descendants::list()) else {
        return;
    };
    let sessions = inherited.iter().map(|process| process.session).chain([own]);
    let _ = FOREIGN_SESSIONS.set(sessions.collect());
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Signals the orphans once no tree is left, and returns whether there was any.
pub fn signal_orphans(signal: StopSignal) -> bool {
    let live_trees = lock(&LIVE_TREES);
    let (0, Some(foreign)) = (*live_trees, FOREIGN_SESSIONS.get()) else {
        return false;
    };
    let mut spared = HashSet::new();
    let mut found = false;
    for process in descendants::list().unwrap_or_default() {
        if foreign.contains(&process.session) || spared.contains(&process.parent) {
            spared.insert(process.id.as_raw_pid());
        } else {
            signal_one(&process, signal, true);
            found = true;
        }
    }
    found
}

fn signal_one(target: &Descendant, signal: StopSignal, reap: bool) {
    if let Some(signal) = signal.to_unix() {
        let _ = process::kill_process(target.id, signal);
    }
    if reap {
        // Does nothing unless it has exited and is our own child.
        let _ = process::waitpid(Some(target.id), WaitOptions::NOHANG);
    }
}
