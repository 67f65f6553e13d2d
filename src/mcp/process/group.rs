//! A started program and the processes that the system groups with it: a job object on Windows,
//! and elsewhere a process group, which a descendant can leave.

use std::io;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
#[cfg(unix)]
use rustix::process::{self, Pid, Signal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopSignal {
    /// Sends nothing, and only finds out which processes are left.
    Probe,
    Terminate,
    Kill,
}

pub struct ProcessGroup {
    child: Box<dyn ChildWrapper>,
    /// Kept apart from `child`, which forgets its id once it has been waited for.
    #[cfg(unix)]
    pub leader_id: Option<Pid>,
}

impl ProcessGroup {
    pub fn spawn(mut command: CommandWrap) -> io::Result<Self> {
        let child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            leader_id: child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)),
            child,
        })
    }

    /// The started program, without its descendants.
    pub fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.child.inner_mut()
    }

    /// Signals the group, and returns whether any process was still in it.
    #[cfg(unix)]
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        self.leader_id.is_some_and(|group| match signal.to_unix() {
            Some(signal) => process::kill_process_group(group, signal).is_ok(),
            None => process::test_kill_process_group(group).is_ok(),
        })
    }

    /// Windows has no SIGTERM, and ending a job cannot be refused, so no process is ever left.
    #[cfg(windows)]
    pub fn signal(&mut self, signal: StopSignal) -> bool {
        if signal != StopSignal::Probe {
            let _ = self.child.start_kill();
        }
        false
    }
}

#[cfg(unix)]
impl StopSignal {
    pub fn to_unix(self) -> Option<Signal> {
        match self {
            Self::Probe => None,
            Self::Terminate => Some(Signal::TERM),
            Self::Kill => Some(Signal::KILL),
        }
    }
}
