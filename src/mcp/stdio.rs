//! The stdio transport: one message a line.

use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use harnesses::Host;
use harnesses::model::launch::Process;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::Failure;
use super::bridge::Outlet;
use super::inbox::Inbox;
use super::process::{self, Exit, Output, Tree};
use super::runtime::Cleanups;

/// A process that exits closes its stdout a moment before its status can be had.
const EXIT_AFTER_EOF: Duration = Duration::from_secs(1);

struct Stdin(mpsc::Sender<Vec<u8>>);

pub fn open(
    process: &Process,
    host: &Host,
    inbox: &Arc<Inbox>,
    cleanups: &Cleanups,
) -> Result<(Arc<dyn Outlet>, Tree), Failure> {
    let (input, lines) = mpsc::channel(16);
    let (tree, mut output) = process::start(process, host, lines, cleanups)?;
    let inbox = Arc::clone(inbox);
    tokio::spawn(async move {
        let reason = match read_lines(&mut output, &inbox).await {
            Err(failure) => failure,
            Ok(()) => {
                let exit = timeout(EXIT_AFTER_EOF, output.exit()).await;
                Failure::ended(exit.map_or("closed its stdout".into(), Exit::describe))
                    .fix("Run the server's command by itself to see why it ends")
            }
        };
        inbox.end(reason);
    });
    Ok((Arc::new(Stdin(input)), tree))
}

async fn read_lines(output: &mut Output, inbox: &Inbox) -> Result<(), Failure> {
    let mut line = Vec::new();
    while let Some(mut chunk) = output.next_chunk().await {
        inbox.admit(chunk).await?;
        while chunk.read_until(b'\n', &mut line).is_ok()
            && line.pop_if(|last| *last == b'\n').is_some()
        {
            inbox.deliver(std::mem::take(&mut line)).await?;
        }
    }
    if !line.trim_ascii().is_empty() {
        inbox.note_noise(&line);
    }
    Ok(())
}

impl Outlet for Stdin {
    fn send<'a>(&'a self, message: &'a Value) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            // If the server has gone, the reader of its stdout has the better explanation.
            let _ = self.0.send(format!("{message}\n").into_bytes()).await;
            Ok(())
        })
    }
}
