//! The thread that talks to servers, and what happens when the program is told to stop.
//!
//! It has a thread of its own so that servers shut down, and signals are heard, while the report
//! is being written. It never ends, because a signal handler cannot be taken back.

use std::io;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use tokio::runtime::{Builder, Handle};
use tokio::sync::watch;

use crate::base::temporary;

static RUNTIME: Mutex<Option<Handle>> = Mutex::new(None);
static INTERRUPTED: LazyLock<watch::Sender<bool>> = LazyLock::new(watch::Sender::default);
pub static ALL_CLEANUPS: LazyLock<Cleanups> = LazyLock::new(|| Cleanups::default().child());

pub fn start() -> io::Result<Handle> {
    let mut started = lock(&RUNTIME);
    if let Some(handle) = &*started {
        return Ok(handle.clone());
    }
    let runtime = Builder::new_current_thread().enable_all().max_blocking_threads(16).build()?;
    let handle = runtime.handle().clone();
    let signal = {
        let _context = handle.enter();
        listen_for_signals()?
    };
    #[cfg(target_os = "linux")]
    super::process::adopt_orphans();
    let thread = std::thread::Builder::new().name("launch".into());
    thread.spawn(move || runtime.block_on(exit_after(signal)))?;
    Ok(started.insert(handle).clone())
}

/// From now on a signal ends the servers and removes the temporary files before the program exits.
pub fn handle_signals() -> std::io::Result<()> {
    start().map(drop)
}

async fn exit_after(signal: impl Future<Output = i32>) {
    let number = signal.await;
    INTERRUPTED.send_replace(true);
    ALL_CLEANUPS.finished().await;
    temporary::remove_all_and_exit(128 + number);
}

#[cfg(unix)]
fn listen_for_signals() -> io::Result<impl Future<Output = i32> + use<>> {
    use tokio::signal::unix::{SignalKind as Kind, signal};

    let mut arrivals = Vec::new();
    for kind in [Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()] {
        let mut signals = signal(kind)?;
        arrivals.push(Box::pin(async move {
            signals.recv().await;
            kind.as_raw_value()
        }));
    }
    Ok(async { futures::future::select_all(arrivals).await.0 })
}

#[cfg(windows)]
fn listen_for_signals() -> io::Result<impl Future<Output = i32> + use<>> {
    const SIGINT: i32 = 2;
    let mut presses = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        presses.recv().await;
        SIGINT
    })
}

pub fn is_interrupted() -> bool {
    *INTERRUPTED.borrow()
}

pub async fn interrupted() {
    let _ = INTERRUPTED.subscribe().wait_for(|interrupted| *interrupted).await;
}

/// After a signal, blocks until the program exits, so that the servers that were ended because of
/// it are not reported as failed.
pub fn halt_if_interrupted() {
    while is_interrupted() {
        std::thread::park();
    }
}

/// Locks even a poisoned mutex. A panic leaves no state here half changed, and clean-up must go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A wait group for the processes and sessions that are still to be ended. Groups nest: a job's is
/// a child of its launcher's, which is a child of the whole program's.
#[derive(Clone, Default)]
pub struct Cleanups {
    /// One channel for each group, the outermost first. Each receiver is one open clean-up.
    levels: Vec<watch::Sender<()>>,
}

/// A clean-up that is open until this is dropped.
pub struct Cleanup {
    _levels: Vec<watch::Receiver<()>>,
}

impl Cleanups {
    pub fn child(&self) -> Self {
        let mut child = self.clone();
        child.levels.push(watch::Sender::default());
        child
    }

    pub fn begin(&self) -> Cleanup {
        Cleanup { _levels: self.levels.iter().map(watch::Sender::subscribe).collect() }
    }

    pub async fn finished(&self) {
        if let Some(own) = self.levels.last() {
            own.closed().await;
        }
    }
}
