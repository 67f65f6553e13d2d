//! The processes that belong to one launch: a job object on Windows, and elsewhere a process
//! group, which a descendant can leave.

use std::io;

use process_wrap::tokio::{ChildWrapper, CommandWrap};

#[cfg(unix)]
use super::group::Group;
use super::shutdown::Order;

pub struct Family {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    group: Group,
}

impl Family {
    pub fn spawn(mut command: CommandWrap) -> io::Result<Self> {
        let child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            group: Group::of(child.as_ref()),
            child,
        })
    }

    /// The started program alone.
    pub fn leader(&mut self) -> &mut dyn ChildWrapper {
        self.child.inner_mut()
    }

    /// Whether anyone was left to hear it.
    #[cfg(unix)]
    pub fn tell(&mut self, order: Order) -> bool {
        self.group.tell(order)
    }

    /// Windows has no SIGTERM, and ending a job cannot be refused.
    #[cfg(windows)]
    pub fn tell(&mut self, order: Order) -> bool {
        if order != Order::Wait {
            let _ = self.child.start_kill();
        }
        false
    }
}

/// Only Linux hands orphans to a process that asks for them.
pub fn adopt_orphans() {}

pub fn tell_strays(_order: Order) -> bool {
    false
}
