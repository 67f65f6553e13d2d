//! One thread reads, every core parses, and the caller gets the results in the order of the input.

use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use super::parse;
use super::pieces::{Piece, Pieces};
use super::report::Unreadable;
use super::sources::{Source, Sources};
use super::stored::Stored;
use crate::base::error::Result;
use crate::base::output::Progress;
use crate::base::prose::counted;
use crate::base::redact::{Mask, Safe};

/// Large enough that threads seldom wake each other, and small enough for the processor's cache.
const BATCH_BYTES: usize = 512 << 10;
const BATCH_JOBS: usize = 256;
/// More would only wait for the reader.
const MAX_WORKERS: usize = 8;

pub type Outcome<T> = std::result::Result<T, Unreadable>;

type Job<'s> = Outcome<(&'s Source, Piece)>;

/// Calls `digest` on each report, on some thread, then `collect` on this one. `now` is in Unix
/// seconds. Only a few batches are held at a time.
pub fn read<T: Send>(
    sources: &Sources,
    now: i64,
    digest: impl Fn(Stored) -> T + Sync,
    mut collect: impl FnMut(Outcome<T>) -> Result<()>,
) -> Result<()> {
    let progress = Progress::new(sources.all.len());
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    thread::scope(|scope| {
        let (digest, progress) = (&digest, &progress);
        let worker = |_| {
            let (inbox, batches) = sync_channel::<Vec<Job>>(2);
            let (done, outbox) = sync_channel::<Vec<Outcome<T>>>(2);
            scope.spawn(move || {
                let work = |batch: Vec<Job>| {
                    batch.into_iter().flat_map(|job| work_on(job, now, digest)).collect()
                };
                _ = batches.into_iter().try_for_each(|batch| done.send(work(batch)));
            });
            (inbox, outbox)
        };
        let (inboxes, outboxes): (Vec<_>, Vec<_>) = (0..workers).map(worker).unzip();
        scope.spawn(move || Dealer::new(inboxes).deal(sources, progress));

        // Batches come back in the turns in which they were dealt.
        let mut reports = 0;
        for batch in outboxes.iter().cycle().map_while(|outbox| outbox.recv().ok()) {
            reports += batch.len();
            progress.describe(&counted(reports, "report"));
            batch.into_iter().try_for_each(&mut collect)?;
        }
        Ok(())
    })
}

fn work_on<T>(job: Job, now: i64, digest: impl Fn(Stored) -> T) -> Vec<Outcome<T>> {
    let (source, piece) = match job {
        Ok(job) => job,
        Err(unreadable) => return vec![Err(unreadable)],
    };
    let placed = |cause: &'static str| Unreadable::new(source.name(), piece.line, cause.into());
    let reports = parse::reports(&piece.bytes, now).into_iter();
    reports.map(|report| report.map(&digest).map_err(placed)).collect()
}

/// Hands batches to the workers in turn. Its methods give `None` once nobody listens.
struct Dealer<'s> {
    inboxes: Vec<SyncSender<Vec<Job<'s>>>>,
    turn: usize,
    batch: Vec<Job<'s>>,
    bytes: usize,
}

impl<'s> Dealer<'s> {
    fn new(inboxes: Vec<SyncSender<Vec<Job<'s>>>>) -> Self {
        Self { inboxes, turn: 0, batch: Vec::new(), bytes: 0 }
    }

    fn deal(mut self, sources: &'s Sources, progress: &Progress) -> Option<()> {
        for source in &sources.all {
            self.cut(source)?;
            progress.advance();
        }
        self.send()
    }

    fn cut(&mut self, source: &'s Source) -> Option<()> {
        let fault = |line, cause| Err(Unreadable::new(source.name(), line, cause));
        let mut pieces = match source.open() {
            Ok(input) => Pieces::new(input),
            Err(error) => return self.push(fault(1, cause_of(&error))),
        };
        let mut empty = true;
        loop {
            match pieces.next_piece() {
                Ok(Some(piece)) => self.push(Ok((source, piece)))?,
                Ok(None) if empty => return self.push(fault(1, "it is empty".into())),
                Ok(None) => return Some(()),
                Err(error) => return self.push(fault(pieces.line, cause_of(&error))),
            }
            empty = false;
        }
    }

    fn push(&mut self, job: Job<'s>) -> Option<()> {
        self.bytes += job.as_ref().map_or(0, |(_, piece)| piece.bytes.len());
        self.batch.push(job);
        if self.bytes >= BATCH_BYTES || self.batch.len() >= BATCH_JOBS {
            self.send()?;
        }
        Some(())
    }

    fn send(&mut self) -> Option<()> {
        self.inboxes[self.turn].send(std::mem::take(&mut self.batch)).ok()?;
        (self.turn, self.bytes) = ((self.turn + 1) % self.inboxes.len(), 0);
        Some(())
    }
}

fn cause_of(error: &io::Error) -> Safe {
    Mask::default().line(&error.to_string())
}
