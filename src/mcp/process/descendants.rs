//! Our own descendants, from Linux's `/proc`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rustix::process::{Pid, getpid};

#[derive(Clone, Copy)]
pub struct Descendant {
    pub id: Pid,
    pub parent: i32,
    /// 0 for a session that began outside our namespace.
    pub session: i32,
}

/// Parents come before their children. `None` where `/proc` is missing or is another namespace's.
pub fn list() -> Option<Vec<Descendant>> {
    let own = getpid().as_raw_pid();
    if fs::read_link("/proc/self").ok()? != Path::new(&own.to_string()) {
        return None;
    }
    // Not every kernel lists children, but where it does that saves reading every process.
    let mut by_parent = (!Path::new("/proc/thread-self/children").exists()).then(all_by_parent);
    let mut children = |parent| match &mut by_parent {
        Some(by_parent) => by_parent.remove(&parent).unwrap_or_default(),
        None => listed_children(parent),
    };
    let mut found = children(own);
    let mut next = 0;
    while let Some(process) = found.get(next) {
        found.extend(children(process.id.as_raw_pid()));
        next += 1;
    }
    Some(found)
}

pub fn own_session() -> Option<i32> {
    Some(read(getpid().as_raw_pid())?.session)
}

fn listed_children(parent: i32) -> Vec<Descendant> {
    let threads = numbered_entries(&format!("/proc/{parent}/task"));
    let lists = threads.iter().map(|thread| format!("/proc/{parent}/task/{thread}/children"));
    let ids: String = lists.filter_map(|list| fs::read_to_string(list).ok()).collect();
    ids.split_whitespace().filter_map(|id| read(id.parse().ok()?)).collect()
}

fn all_by_parent() -> HashMap<i32, Vec<Descendant>> {
    let mut by_parent: HashMap<_, Vec<_>> = HashMap::new();
    for process in numbered_entries("/proc").into_iter().filter_map(read) {
        by_parent.entry(process.parent).or_default().push(process);
    }
    by_parent
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn read(id: i32) -> Option<Descendant> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    // "id (name) state parent group session", where the name may hold any bytes.
    let stat = String::from_utf8_lossy(&stat);
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    let parent = fields.nth(1)?.parse().ok()?;
    let session = fields.nth(1)?.parse().ok()?;
    Some(Descendant { id: Pid::from_raw(id)?, parent, session })
}
