//! A started program's process group.

use process_wrap::tokio::ChildWrapper;
use rustix::process::{self, Pid, Signal};

use super::shutdown::Order;

#[derive(Clone, Copy)]
pub struct Group {
    pub leader: Option<Pid>,
}

impl Group {
    /// Must be asked before `child` is waited for, which makes it forget its id.
    pub fn of(child: &dyn ChildWrapper) -> Self {
        Self { leader: child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) }
    }

    /// Whether anyone was left to hear it.
    pub fn tell(self, order: Order) -> bool {
        self.leader.is_some_and(|group| match signal(order) {
            Some(signal) => process::kill_process_group(group, signal).is_ok(),
            None => process::test_kill_process_group(group).is_ok(),
        })
    }
}

pub fn signal(order: Order) -> Option<Signal> {
    match order {
        Order::Wait => None,
        Order::Terminate => Some(Signal::TERM),
        Order::Kill => Some(Signal::KILL),
    }
}
