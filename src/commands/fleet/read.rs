//! Reads the sources in order, and parses their reports in parallel, one batch at a time.

use std::io;

use rayon::prelude::*;

use super::chunks::{Chunk, Chunks};
use super::parse;
use super::report::Unreadable;
use super::sources::{Source, Sources};
use crate::base::error::Result;
use crate::base::output::Progress;
use crate::base::prose::counted;
use crate::base::redact::Mask;
use crate::report::installed::Installed;

/// Only one batch is in memory at a time.
const BATCH_BYTES: usize = 4 << 20;

pub type Outcome<T> = std::result::Result<T, Unreadable>;

/// Calls `digest` for each report on a worker thread, and then `collect` on this thread, in the
/// order of the input. `now` is in Unix seconds.
pub fn read<T: Send>(
    sources: &Sources,
    now: i64,
    digest: impl Fn(Installed) -> T + Sync,
    mut collect: impl FnMut(Outcome<T>) -> Result<()>,
) -> Result<()> {
    let progress = Progress::new(sources.all.len());
    let mut chunks =
        sources.all.iter().inspect(|_| progress.advance()).flat_map(chunks_of).peekable();
    let digests = |chunk: Outcome<(&Source, Chunk)>| match chunk {
        Ok((source, chunk)) => {
            let unreadable =
                |cause: &'static str| Unreadable::new(source.name(), chunk.line, cause.into());
            let reports = parse::reports(&chunk.bytes, now).into_iter();
            reports.map(|report| report.map(&digest).map_err(unreadable)).collect()
        }
        Err(unreadable) => vec![Err(unreadable)],
    };
    let mut count = 0;
    while chunks.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(chunk) = chunks.next_if(|_| bytes < BATCH_BYTES) {
            // A short chunk still takes some memory.
            bytes += 1024 + chunk.as_ref().map_or(0, |(_, chunk)| chunk.bytes.len());
            batch.push(chunk);
        }
        let outcomes: Vec<Outcome<T>> = batch.into_par_iter().flat_map_iter(digests).collect();
        count += outcomes.len();
        progress.describe(&counted(count, "report"));
        outcomes.into_iter().try_for_each(&mut collect)?;
    }
    Ok(())
}

/// The iterator ends after its first error. An empty source is an error.
fn chunks_of(source: &Source) -> impl Iterator<Item = Outcome<(&Source, Chunk)>> {
    let unreadable = |line, error: io::Error| {
        Unreadable::new(source.name(), line, Mask::default().line(&error.to_string()))
    };
    let (mut unread, mut is_first) = (Some(source.open().map(Chunks::new)), true);
    std::iter::from_fn(move || {
        let mut chunks = match unread.take()? {
            Ok(chunks) => chunks,
            Err(error) => return Some(Err(unreadable(1, error))),
        };
        let was_first = std::mem::take(&mut is_first);
        match chunks.next_chunk() {
            Ok(Some(chunk)) => {
                unread = Some(Ok(chunks));
                Some(Ok((source, chunk)))
            }
            Ok(None) => was_first.then(|| Err(unreadable(1, io::Error::other("it is empty")))),
            Err(error) => Some(Err(unreadable(chunks.line, error))),
        }
    })
}
