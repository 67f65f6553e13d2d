//! The processes that belong to one launch, including those that left its group or session.
//!
//! As a child subreaper we become the parent of every orphan, so nothing that a server starts can
//! leave our own descendants. One that cannot be traced to its launch is a stray, and is ended
//! when no launch is left that might need it.

use std::collections::HashSet;
use std::io;
use std::sync::{Mutex, OnceLock};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rustix::process::{self, WaitOptions};

use super::descendants::{self, Descendant};
use super::group::{Group, signal};
use super::shutdown::Order;
use crate::mcp::runtime::lock;

/// How many families exist. Locked while one starts, so that it is never taken for a stray.
static FAMILIES: Mutex<usize> = Mutex::new(0);
/// Our own session and those of the children we came with, as after `toolscore > >(tee log)`.
static FOREIGN_SESSIONS: OnceLock<HashSet<i32>> = OnceLock::new();

pub struct Family {
    child: Box<dyn ChildWrapper>,
    /// All that can be reached without `/proc`.
    group: Group,
    /// The leader's session, and each that a member was seen in.
    sessions: HashSet<i32>,
}

impl Family {
    pub fn spawn(mut command: CommandWrap) -> io::Result<Self> {
        let mut families = lock(&FAMILIES);
        let child = command.spawn()?;
        *families += 1;
        let group = Group::of(child.as_ref());
        let sessions = group.leader.iter().map(|leader| leader.as_raw_pid()).collect();
        Ok(Self { child, group, sessions })
    }

    /// The started program alone.
    pub fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.child.inner_mut()
    }

    /// Whether anyone was left to hear it.
    pub fn tell(&mut self, order: Order) -> bool {
        let Some(descendants) = descendants::list() else {
            return self.group.tell(order);
        };
        let mut members = HashSet::new();
        for process in &descendants {
            if self.sessions.contains(&process.session) || members.contains(&process.parent) {
                self.sessions.insert(process.session);
                members.insert(process.id.as_raw_pid());
                // The leader's status is tokio's to collect.
                tell_one(process, order, Some(process.id) != self.group.leader);
            }
        }
        !members.is_empty()
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        *lock(&FAMILIES) -= 1;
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

/// Whether any stray was left to hear it. The last family to end deals with them.
pub fn tell_strays(order: Order) -> bool {
    let families = lock(&FAMILIES);
    let (0, Some(foreign)) = (*families, FOREIGN_SESSIONS.get()) else {
        return false;
    };
    let mut spared = HashSet::new();
    let mut found = false;
    for process in descendants::list().unwrap_or_default() {
        if foreign.contains(&process.session) || spared.contains(&process.parent) {
            spared.insert(process.id.as_raw_pid());
        } else {
            tell_one(&process, order, true);
            found = true;
        }
    }
    found
}

fn tell_one(target: &Descendant, order: Order, reap: bool) {
    if let Some(signal) = signal(order) {
        let _ = process::kill_process(target.id, signal);
    }
    if reap {
        // Does nothing unless it has exited and is our own child.
        let _ = process::waitpid(Some(target.id), WaitOptions::NOHANG);
    }
}
