//! Ends a process tree as the protocol asks: close its stdin, then SIGTERM, then SIGKILL.

use std::process::ExitStatus;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

#[cfg(not(target_os = "linux"))]
pub use super::group::ProcessGroup as ProcessTree;
use super::group::StopSignal;
#[cfg(target_os = "linux")]
pub use super::tree::ProcessTree;
use crate::mcp::runtime;

const GRACE: Duration = Duration::from_secs(1);
/// A process of another user, or one stuck in the kernel, outlives SIGKILL. We cannot wait for it.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, Default)]
pub struct Exit {
    /// `None` if the system would not tell.
    pub status: Option<ExitStatus>,
    /// Whether closing its stdin was not enough, and it had to be signalled.
    pub forced: bool,
}

impl Exit {
    pub fn describe(self) -> String {
        #[cfg(unix)]
        if let Some(signal) =
            self.status.as_ref().and_then(std::os::unix::process::ExitStatusExt::signal)
        {
            return format!("was killed by signal {signal}");
        }
        match self.status.and_then(|status| status.code()) {
            Some(code) => format!("exited with code {code}"),
            None => "exited".to_owned(),
        }
    }
}

/// Writes `input` to stdin. The future never finishes, and dropping it closes stdin.
pub async fn feed(stdin: Option<ChildStdin>, mut input: mpsc::Receiver<Vec<u8>>) {
    if let Some(mut stdin) = stdin {
        while let Some(bytes) = input.recv().await
            && stdin.write_all(&bytes).await.is_ok()
        {}
    }
    drop(input);
    std::future::pending().await
}

/// Runs until no process of `tree` is left. `stop` ends it, with a grace period of its own.
pub async fn supervise(
    mut tree: ProcessTree,
    feed: impl Future<Output = ()>,
    stop: oneshot::Receiver<Duration>,
    exit: watch::Sender<Option<Exit>>,
) {
    let mut feed = Box::pin(feed);
    let mut grace = GRACE;
    tokio::select! {
        () = &mut feed => {}
        _ = tree.leader().wait() => {}
        asked = stop => grace = asked.unwrap_or(GRACE),
        () = runtime::interrupted() => {}
    }
    // Its children are easiest to recognise while it is still their parent.
    tree.signal(StopSignal::Probe);
    drop(feed);

    let mut forced = false;
    let mut send = |signal| {
        if exit.borrow().is_none() {
            match tree.leader().try_wait() {
                Ok(None) => forced |= signal != StopSignal::Probe,
                ended => {
                    exit.send_replace(Some(Exit { status: ended.ok().flatten(), forced }));
                }
            }
        }
        tree.signal(signal) || exit.borrow().is_none()
    };
    tokio::select! {
        biased;
        _ = timeout(grace, until_gone(&mut send)) => {}
        () = runtime::interrupted() => {}
    }
    force(send).await;
    drop(tree);
    #[cfg(target_os = "linux")]
    force(super::tree::signal_orphans).await;
}

/// Sends SIGTERM and then SIGKILL. `send` returns whether any process was left to signal.
async fn force(mut send: impl FnMut(StopSignal) -> bool) {
    if !send(StopSignal::Terminate) || timeout(GRACE, until_gone(&mut send)).await.is_ok() {
        return;
    }
    let start = Instant::now();
    // The signal is repeated, since one of the processes may be starting others.
    while send(StopSignal::Kill) && start.elapsed() < KILL_TIMEOUT {
        sleep(POLL).await;
    }
}

async fn until_gone(send: &mut impl FnMut(StopSignal) -> bool) {
    while send(StopSignal::Probe) {
        sleep(POLL).await;
    }
}
