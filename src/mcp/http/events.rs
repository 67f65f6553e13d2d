//! Reads a stream of server-sent events within the limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use reqwest::Response;
use sse_stream::{Error, Sse, SseByteStream};

use super::response::{self, has_type};
use super::{EVENT_STREAM, Endpoint};
use crate::mcp::Failure;
use crate::mcp::dispatcher::Dispatcher;
use crate::mcp::limits::{Limit, MAX_BYTES};

pub struct EventStream {
    events: SseByteStream<BoxStream<'static, Result<Bytes, Failure>>>,
    dispatcher: Arc<Dispatcher>,
    /// The bytes since the last event. The dispatcher's own count starts again with each request,
    /// and a stream can outlast many requests.
    unfinished: Arc<AtomicUsize>,
    /// The id of the last event that had one, from which a closed stream can be resumed.
    pub last_id: Option<String>,
    /// How long the server wants a client to wait before that.
    pub retry: Option<Duration>,
}

impl EventStream {
    pub async fn open(
        response: Response,
        endpoint: &Endpoint,
        dispatcher: &Arc<Dispatcher>,
    ) -> Result<Self, Failure> {
        if !response.status().is_success() || !has_type(&response, EVENT_STREAM) {
            return Err(response::failure(response, endpoint, "an event stream").await);
        }
        let unfinished = Arc::<AtomicUsize>::default();
        let state = (response, Arc::clone(dispatcher), Arc::clone(&unfinished));
        let chunks =
            stream::try_unfold(state, |(mut response, dispatcher, unfinished)| async move {
                let Some(chunk) = response::next_chunk(&mut response).await? else {
                    return Ok(None);
                };
                dispatcher.count_bytes(&chunk).await?;
                if unfinished.fetch_add(chunk.len(), Ordering::Relaxed) > MAX_BYTES {
                    return Err(Limit::Bytes.into());
                }
                Ok(Some((chunk, (response, dispatcher, unfinished))))
            });
        let events = SseByteStream::new(chunks.boxed());
        Ok(Self {
            events,
            dispatcher: Arc::clone(dispatcher),
            unfinished,
            last_id: None,
            retry: None,
        })
    }

    /// The data of the next event of that name. The end of the stream is a failure, since callers
    /// read only while they expect more.
    pub async fn next(&mut self, name: &str) -> Result<String, Failure> {
        while let Some(event) = self.events.next().await {
            let Sse { event, data, id, retry } = event.map_err(explain)?;
            self.last_id = id.or(self.last_id.take());
            self.retry = retry.map(Duration::from_millis).or(self.retry);
            self.unfinished.store(0, Ordering::Relaxed);
            let given = event.as_deref().filter(|it| !it.is_empty()).unwrap_or("message");
            if let Some(data) = data.filter(|_| given == name) {
                return Ok(data);
            }
        }
        Err(Failure::ended("ended its event stream"))
    }

    /// Hands messages to the dispatcher for as long as `wanted` holds.
    pub async fn deliver_while(&mut self, wanted: impl Fn() -> bool) -> Result<(), Failure> {
        while wanted() {
            let message = self.next("message").await?;
            self.dispatcher.deliver(message.into_bytes()).await?;
        }
        Ok(())
    }
}

fn explain(error: Error) -> Failure {
    match &error {
        Error::Body(cause) if let Some(ours) = cause.downcast_ref::<Failure>() => ours.clone(),
        _ => Failure::broken("sent an event that is not valid UTF-8"),
    }
}
