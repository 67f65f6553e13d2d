//! Runs the command that prints a remote server's headers.

use std::collections::BTreeMap;
use std::time::Duration;

use harnesses::Host;
use harnesses::model::launch::Process;
use tokio::sync::mpsc;

use super::limits::Deadline;
use super::runtime::Cleanups;
use super::{Failure, process};

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// Names and values of HTTP headers.
pub type Headers = Vec<(String, secrecy::SecretString)>;

/// A failure quotes neither stdout nor stderr: they hold credentials that the mask has not seen.
pub async fn run(helper: &Process, host: &Host, cleanups: &Cleanups) -> Result<Headers, Failure> {
    let headers = Deadline::after(TIMEOUT).bound(printed_headers(helper, host, cleanups)).await;
    headers.flatten().map_err(|failure| {
        Failure::unreachable(format!("has a header helper that {failure}"))
            .fix("Run the helper by itself: it must print a JSON object of headers")
    })
}

async fn printed_headers(
    helper: &Process,
    host: &Host,
    cleanups: &Cleanups,
) -> Result<Headers, Failure> {
    let (_, no_input) = mpsc::channel(1);
    let (_handle, mut output) = process::start(helper, host, no_input, cleanups)?;
    let mut printed = Vec::new();
    while let Some(chunk) = output.next_chunk().await {
        printed.extend_from_slice(chunk);
        if printed.len() > MAX_OUTPUT_BYTES {
            let limit = MAX_OUTPUT_BYTES >> 20;
            return Err(Failure::broken(format!("printed more than the limit of {limit} MiB")));
        }
    }
    let exit = output.exit().await;
    if !exit.status.is_some_and(|status| status.success()) {
        return Err(Failure::ended(exit.describe()));
    }
    let headers: BTreeMap<String, String> = serde_json::from_slice(&printed)
        .map_err(|_| Failure::broken("printed no JSON object of strings"))?;
    Ok(headers.into_iter().map(|(name, value)| (name, value.into())).collect())
}
