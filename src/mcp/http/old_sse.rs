//! The HTTP+SSE transport of 2024-11-05: one event stream, which names the URL to post to.

use std::sync::Arc;

use futures::future::BoxFuture;
use reqwest::Method;
use serde_json::Value;

use super::events::EventStream;
use super::{EVENT_STREAM, Endpoint, JSON, protocol_headers, response};
use crate::mcp::Failure;
use crate::mcp::bridge::Outlet;
use crate::mcp::inbox::Inbox;

struct Mailbox(Endpoint);

pub async fn open(endpoint: &Endpoint, inbox: &Arc<Inbox>) -> Result<Arc<dyn Outlet>, Failure> {
    let response = endpoint.send(Method::GET, protocol_headers([("accept", EVENT_STREAM)]), None);
    let mut events = EventStream::open(response.await?, endpoint, inbox).await?;
    let mailbox = endpoint.beside(&events.next("endpoint").await?).ok_or_else(|| {
        Failure::broken("asked for messages at another origin, where toolscore does not follow")
    })?;
    let inbox = Arc::clone(inbox);
    tokio::spawn(async move {
        if let Ok(Err(failure)) = inbox.while_open(events.deliver_while(|| true)).await {
            inbox.end(failure);
        }
    });
    Ok(Arc::new(Mailbox(mailbox)))
}

impl Outlet for Mailbox {
    fn send<'a>(&'a self, message: &'a Value) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            let headers = protocol_headers([("content-type", JSON)]);
            let response = self.0.send(Method::POST, headers, Some(message.to_string())).await?;
            if response.status().is_success() {
                return Ok(());
            }
            Err(response::failure(response, &self.0, "an acknowledgement").await)
        })
    }
}
