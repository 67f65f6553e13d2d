//! How long a server may take and how much it may send.

use std::time::Duration;

use harnesses::document::JsonSize;
use serde_json::Value;
use tokio::time::Instant;

use super::{Failure, FailureKind};

/// The most that a server may send for one whole tool list, or for one other request.
pub const MAX_BYTES: usize = 64 << 20;
/// The most memory that the same text may take once parsed. Two bytes of JSON can become hundreds,
/// so [`MAX_BYTES`] alone would allow gigabytes.
pub const MAX_MEMORY: usize = 256 << 20;
/// The most memory for a handshake's result, which rmcp copies several times.
pub const MAX_HANDSHAKE_MEMORY: usize = 8 << 20;
pub const MAX_PAGES: usize = 1_000;
/// The first level of nesting that is refused, counted from the JSON-RPC envelope.
pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Bytes,
    Memory,
    HandshakeMemory,
    Tools,
    Pages,
    Depth,
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        let cause = match limit {
            Limit::Bytes => "sent more than the limit of 64 MiB",
            Limit::Memory => "sent JSON that needs more than the limit of 256 MiB of memory",
            Limit::HandshakeMemory => "sent a handshake over the limit of 8 MiB of memory",
            Limit::Tools => {
                "has more tools, or larger ones, than fit in the limit of 440 MiB of memory"
            }
            Limit::Pages => "has more than the limit of 1,000 pages of tools",
            Limit::Depth => "sent JSON nested to the limit of 128 levels or beyond",
        };
        Self::new(FailureKind::OverLimit, cause)
    }
}

/// Whether a list can be graded, rewritten for each harness and reported within 500 MB. The
/// factors were measured.
pub fn tools_fit(tools: &[Value]) -> bool {
    const AVAILABLE: usize = 440 << 20;
    /// The findings for even an empty tool take this much.
    const LEAST_PER_TOOL: usize = 11_000;
    /// Counting tokens and comparing texts take this much, but for only one tool at a time.
    const PER_BYTE_OF_LARGEST: usize = 30;
    let sizes: Vec<JsonSize> =
        tools.iter().map(|tool| JsonSize::of(tool.to_string().as_bytes())).collect();
    let each = sizes.iter().map(|size| (size.memory() * 2 + size.bytes * 6).max(LEAST_PER_TOOL));
    let largest = sizes.iter().map(|size| size.bytes).max().unwrap_or_default();
    each.sum::<usize>() + largest * PER_BYTE_OF_LARGEST <= AVAILABLE
}

#[derive(Clone, Copy)]
pub struct Deadline {
    at: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
        // A config may hold any number, and too large a one would overflow the clock.
        Self { at: Instant::now() + allowed.min(YEAR), allowed }
    }

    pub fn missed(self) -> Failure {
        let cause = format!("timed out after {} s", self.allowed.as_secs_f64());
        Failure::new(FailureKind::TimedOut, cause)
    }

    pub async fn bound<T>(self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout_at(self.at, work).await.map_err(|_| self.missed())
    }
}
