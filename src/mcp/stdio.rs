//! The stdio transport: one message a line.

use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use harnesses::Host;
use harnesses::model::launch::Process;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Failure;
use super::bridge::Writer;
use super::dispatcher::Dispatcher;
use super::process::{self, Exit, Output, ProcessHandle};
use super::runtime::Cleanups;

/// A process that exits closes its stdout a moment before its status can be had.
const EXIT_AFTER_EOF: Duration = Duration::from_secs(1);

pub fn open(
    process: &Process,
    host: &Host,
    dispatcher: &Arc<Dispatcher>,
    cleanups: &Cleanups,
) -> Result<(Writer, ProcessHandle), Failure> {
    let (input, lines) = mpsc::channel(16);
    let (handle, mut output) = process::start(process, host, lines, cleanups)?;
    let dispatcher = Arc::clone(dispatcher);
    tokio::spawn(async move {
        let reason = match read_lines(&mut output, &dispatcher).await {
            Err(failure) => failure,
            Ok(()) => {
                let exit = timeout(EXIT_AFTER_EOF, output.exit()).await;
                Failure::ended(exit.map_or("closed its stdout".into(), Exit::describe))
                    .fix("Run the server's command by itself to see why it ends")
            }
        };
        dispatcher.end(reason);
    });
    Ok((Writer::Stdio(input), handle))
}

async fn read_lines(output: &mut Output, dispatcher: &Dispatcher) -> Result<(), Failure> {
    let mut line = Vec::new();
    while let Some(mut chunk) = output.next_chunk().await {
        dispatcher.count_bytes(chunk).await?;
        while chunk.read_until(b'\n', &mut line).is_ok()
            && line.pop_if(|last| *last == b'\n').is_some()
        {
            dispatcher.deliver(std::mem::take(&mut line)).await?;
        }
        dispatcher.note_open_line(&line);
    }
    if !line.trim_ascii().is_empty() {
        dispatcher.note_noise(&line);
    }
    Ok(())
}
