//! Starts a program so that it, and all that it starts, can be ended.

#[cfg(target_os = "linux")]
mod descendants;
mod group;
mod shutdown;
#[cfg(target_os = "linux")]
mod tree;

use std::io;
use std::process::Stdio;
use std::time::Duration;

use harnesses::Host;
use harnesses::model::launch::Process;
use process_wrap::tokio::{CommandWrap, KillOnDrop};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdout, Command};
use tokio::sync::{mpsc, oneshot, watch};

use super::Failure;
use super::runtime::{self, Cleanups};
use crate::base::redact::Excerpt;
pub use shutdown::Exit;
use shutdown::ProcessTree;
#[cfg(target_os = "linux")]
pub use tree::adopt_orphans;

const CHUNK_BYTES: usize = 16 << 10;
/// How long after an exit its pipes may still deliver. A child that it left can hold them open.
const DRAIN_TIME: Duration = Duration::from_millis(200);

/// A started program and its descendants. Dropping it ends them.
pub struct ProcessHandle {
    stop: oneshot::Sender<Duration>,
    exit: watch::Receiver<Option<Exit>>,
    stderr: watch::Receiver<Vec<u8>>,
}

/// A started program's stdout, and what follows its end.
pub struct Output {
    stdout: ChildStdout,
    buffer: Box<[u8]>,
    exit: watch::Receiver<Option<Exit>>,
    stderr: watch::Receiver<Vec<u8>>,
}

/// `input` is written to its stdin, which closes when that channel does.
pub fn start(
    process: &Process,
    host: &Host,
    input: mpsc::Receiver<Vec<u8>>,
    cleanups: &Cleanups,
) -> Result<(ProcessHandle, Output), Failure> {
    // The clean-up is registered first, so a signal either prevents the start or waits for it.
    let cleanup = cleanups.begin();
    if runtime::is_interrupted() {
        return Err(not_started("toolscore was interrupted"));
    }
    let mut tree = ProcessTree::spawn(command(process, host)?).map_err(|error| refused(&error))?;
    let leader = tree.leader();
    let (stdin, stdout, stderr) =
        (leader.stdin().take(), leader.stdout().take(), leader.stderr().take());
    let (stop, stopped) = oneshot::channel();
    let (exit_sender, exit) = watch::channel(None);
    tokio::spawn(async move {
        shutdown::supervise(tree, shutdown::feed(stdin, input), stopped, exit_sender).await;
        drop(cleanup);
    });
    let (stdout, stderr_pipe) = stdout.zip(stderr).ok_or_else(|| not_started("it has no pipes"))?;
    let (tail, stderr) = watch::channel(Vec::new());
    tokio::spawn(keep_tail(stderr_pipe, tail));
    let buffer = vec![0; CHUNK_BYTES].into();
    let output = Output { stdout, buffer, exit: exit.clone(), stderr: stderr.clone() };
    Ok((ProcessHandle { stop, exit, stderr }, output))
}

fn command(process: &Process, host: &Host) -> Result<CommandWrap, Failure> {
    let folder = process.working_folder(host);
    if !host.is_dir(&folder) {
        let failure = not_started("its working folder does not exist");
        return Err(failure.fix("Create the folder, or correct its path"));
    }
    let program = process.find_program(host).ok_or_else(|| {
        not_started(match process.program_is_path(host.os) {
            true => "its command was not found, or is not executable",
            false => "its command was not found on PATH",
        })
    })?;
    let mut command = Command::new(program);
    add_arguments(&mut command, process);
    command.env_clear().envs(process.env.iter()).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    command.wrap(KillOnDrop);
    // A session, and not just a group, also keeps it from writing to the terminal.
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    Ok(command)
}

#[cfg(unix)]
fn add_arguments(command: &mut Command, process: &Process) {
    command.arg0(process.program()).args(process.words().skip(1));
}

#[cfg(windows)]
fn add_arguments(command: &mut Command, process: &Process) {
    match process.words().collect::<Vec<_>>()[..] {
        // cmd.exe does not undo the escaping that other programs expect.
        ["cmd.exe", "/d", "/s", "/c", script] => command.raw_arg(format!("/d /s /c \"{script}\"")),
        _ => command.args(process.words().skip(1)),
    };
}

fn not_started(why: &str) -> Failure {
    Failure::unreachable(format!("could not be started: {why}"))
        .fix("Install what the command needs, or correct the command")
}

fn refused(error: &io::Error) -> Failure {
    match error.kind() {
        // The program itself was found a moment ago, so its interpreter is what is missing.
        io::ErrorKind::NotFound => not_started("the interpreter that its command needs is missing"),
        _ if error.raw_os_error().is_some() => not_started(&error.to_string()),
        kind => not_started(&kind.to_string()),
    }
}

/// Keeps more than an excerpt, so that the excerpt can tell that it was cut.
async fn keep_tail(mut stderr: ChildStderr, tail: watch::Sender<Vec<u8>>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        tail.send_modify(|tail| {
            tail.extend_from_slice(&buffer[..length]);
            tail.drain(..tail.len().saturating_sub(Excerpt::MAX_BYTES + 1));
        });
        tokio::task::yield_now().await;
    }
}

async fn exited(exit: &mut watch::Receiver<Option<Exit>>) -> Exit {
    exit.wait_for(Option::is_some).await.ok().and_then(|exit| *exit).unwrap_or_default()
}

impl ProcessHandle {
    pub fn stderr(&self) -> Excerpt {
        let mut excerpt = Excerpt::end_of(&self.stderr.borrow());
        // A line that is still being written may stop in the middle of a secret.
        let still_open = self.stderr.has_changed().is_ok();
        excerpt.cut_after = still_open && !excerpt.text.is_empty() && !excerpt.text.ends_with('\n');
        excerpt
    }

    /// Ends the whole tree, and tells how the program itself exited.
    pub async fn stop(mut self, grace: Duration) -> Exit {
        let _ = self.stop.send(grace);
        while self.exit.changed().await.is_ok() {}
        exited(&mut self.exit).await
    }
}

impl Output {
    /// `None` once stdout is closed or the program has exited.
    pub async fn next_chunk(&mut self) -> Option<&[u8]> {
        let gone = async {
            exited(&mut self.exit).await;
            tokio::time::sleep(DRAIN_TIME).await;
        };
        let length = tokio::select! {
            biased;
            length = self.stdout.read(&mut self.buffer) => length.ok()?,
            () = gone => 0,
        };
        self.buffer.get(..length).filter(|chunk| !chunk.is_empty())
    }

    /// Waits for the exit, and for the end of stderr that explains it.
    pub async fn exit(&mut self) -> Exit {
        let exit = exited(&mut self.exit).await;
        let stderr_closed = async { while self.stderr.changed().await.is_ok() {} };
        let _ = tokio::time::timeout(DRAIN_TIME, stderr_closed).await;
        exit
    }
}
