//! The HTTP+SSE transport of 2024-11-05: one event stream, which names the URL to post to.

use std::sync::Arc;

use reqwest::Method;
use serde_json::Value;

use super::events::EventStream;
use super::{EVENT_STREAM, Endpoint, JSON, protocol_headers, response};
use crate::mcp::Failure;
use crate::mcp::dispatcher::Dispatcher;

/// Starts reading the event stream, and returns the endpoint that it names for [`post`].
pub async fn open(endpoint: &Endpoint, dispatcher: &Arc<Dispatcher>) -> Result<Endpoint, Failure> {
    let response = endpoint.send(Method::GET, protocol_headers([("accept", EVENT_STREAM)]), None);
    let mut events = EventStream::open(response.await?, endpoint, dispatcher).await?;
    let post_to = endpoint.on_same_origin(&events.next("endpoint").await?).ok_or_else(|| {
        Failure::broken("asked for messages at another origin, where toolscore does not follow")
    })?;
    let dispatcher = Arc::clone(dispatcher);
    tokio::spawn(async move {
        if let Ok(Err(failure)) = dispatcher.while_open(events.deliver_while(|| true)).await {
            dispatcher.end(failure);
        }
    });
    Ok(post_to)
}

pub async fn post(endpoint: &Endpoint, message: &Value) -> Result<(), Failure> {
    let headers = protocol_headers([("content-type", JSON)]);
    let response = endpoint.send(Method::POST, headers, Some(message.to_string())).await?;
    response::acknowledgement(response, endpoint).await
}
