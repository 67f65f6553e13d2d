//! Ends a process tree as the protocol asks: close its stdin, then SIGTERM, then SIGKILL.

use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

use super::Exit;
use super::family::{self, Family};
use crate::mcp::runtime;

const GRACE: Duration = Duration::from_secs(1);
/// A process of another user, or one stuck in the kernel, outlives SIGKILL. We cannot wait for it.
const KILL_PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Only see who is left.
    Wait,
    Terminate,
    Kill,
}

/// Never finishes. Dropping it closes stdin.
pub async fn feed(stdin: Option<ChildStdin>, mut input: mpsc::Receiver<Vec<u8>>) {
    if let Some(mut stdin) = stdin {
        while let Some(bytes) = input.recv().await
            && stdin.write_all(&bytes).await.is_ok()
        {}
    }
    drop(input);
    std::future::pending().await
}

/// Lasts until nothing of `family` is left. `stop` may bring a grace period of its own.
pub async fn supervise(
    mut family: Family,
    feed: impl Future<Output = ()>,
    stop: oneshot::Receiver<Duration>,
    exit: watch::Sender<Option<Exit>>,
) {
    let mut feed = Box::pin(feed);
    let mut patience = GRACE;
    tokio::select! {
        () = &mut feed => {}
        _ = family.leader().wait() => {}
        asked = stop => patience = asked.unwrap_or(GRACE),
        () = runtime::interrupted() => {}
    }
    // Its children are easiest to recognise while it is still their parent.
    family.tell(Order::Wait);
    drop(feed);

    let mut forced = false;
    let mut tell = |order| {
        if exit.borrow().is_none() {
            match family.leader().try_wait() {
                Ok(None) => forced |= order != Order::Wait,
                ended => {
                    exit.send_replace(Some(Exit { status: ended.ok().flatten(), forced }));
                }
            }
        }
        family.tell(order) || exit.borrow().is_none()
    };
    tokio::select! {
        biased;
        _ = timeout(patience, until_gone(&mut tell)) => {}
        () = runtime::interrupted() => {}
    }
    force(tell).await;
    drop(family);
    force(family::tell_strays).await;
}

/// `tell` passes an order on, and says whether anyone was left to hear it.
async fn force(mut tell: impl FnMut(Order) -> bool) {
    if !tell(Order::Terminate) || timeout(GRACE, until_gone(&mut tell)).await.is_ok() {
        return;
    }
    let start = Instant::now();
    // Again and again, since one of them may be starting others.
    while tell(Order::Kill) && start.elapsed() < KILL_PATIENCE {
        sleep(POLL).await;
    }
}

async fn until_gone(tell: &mut impl FnMut(Order) -> bool) {
    while tell(Order::Wait) {
        sleep(POLL).await;
    }
}
