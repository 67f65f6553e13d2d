//! Adapts our transports to rmcp, which performs the handshake and matches replies to requests.
//! rmcp's own transports would drop a tool's unknown fields and wait for ever on a bad reply.

use std::sync::Arc;

use http::HeaderMap;
use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, CustomResult, ErrorCode, ErrorData, GetExtensions, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::sync::mpsc;

use super::Failure;
use super::dispatcher::{AwaitedReply, Dispatcher, Queues};
use super::http::streamable::Streamable;
use super::http::{Endpoint, old_sse};

/// The sending half of a transport. What comes back goes to the [`Dispatcher`].
#[derive(Clone)]
pub enum Writer {
    /// Takes the lines for the process's stdin.
    Stdio(mpsc::Sender<Vec<u8>>),
    Streamable(Arc<Streamable>),
    /// The endpoint that the event stream named for posting messages.
    OldSse(Arc<Endpoint>),
}

impl Writer {
    async fn send(&self, message: &Value, headers: HeaderMap) -> Result<(), Failure> {
        match self {
            Self::Stdio(stdin) => {
                // If the server has gone, the reader of its stdout has the better explanation.
                let _ = stdin.send(format!("{message}\n").into_bytes()).await;
                Ok(())
            }
            Self::Streamable(transport) => transport.post(message, headers).await,
            Self::OldSse(endpoint) => old_sse::post(endpoint, message).await,
        }
    }
}

pub struct Bridge {
    writer: Writer,
    dispatcher: Arc<Dispatcher>,
    replies: mpsc::UnboundedReceiver<AwaitedReply>,
}

impl Bridge {
    pub fn new(writer: Writer, dispatcher: Arc<Dispatcher>, queues: Queues) -> Self {
        let Queues { replies, mut answers } = queues;
        let bridge = Self { writer: writer.clone(), dispatcher: Arc::clone(&dispatcher), replies };
        let send_answers = async move {
            while let Some(answer) = answers.recv().await {
                let _ = writer.send(&answer, HeaderMap::new()).await;
            }
        };
        tokio::spawn(async move { dispatcher.while_open(send_answers).await });
        bridge
    }
}

impl Transport<RoleClient> for Bridge {
    type Error = Failure;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Failure>> + Send + 'static {
        let (writer, dispatcher) = (self.writer.clone(), Arc::clone(&self.dispatcher));
        let headers = match &message {
            ClientJsonRpcMessage::Request(sent) => sent.request.extensions().get().cloned(),
            _ => None,
        };
        let headers: HeaderMap = headers.unwrap_or_default();
        let message = serde_json::to_value(message).unwrap_or_default();
        dispatcher.sending(&message);
        async move {
            let sent = dispatcher.while_open(writer.send(&message, headers)).await.flatten();
            if let (Err(_), Some(id)) = (&sent, message["id"].as_i64()) {
                dispatcher.stop_awaiting(id);
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.dispatcher.while_open(self.replies.recv()).await.ok()?.map(for_rmcp)
    }

    async fn close(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}

/// Only a handshake's result is given a type. Any other passes through rmcp untouched.
fn for_rmcp(AwaitedReply { id, to_handshake, mut json }: AwaitedReply) -> ServerJsonRpcMessage {
    let id = RequestId::Number(id);
    let mut error = json["error"].take();
    if !error.is_null() {
        let code = error["code"].as_i64().and_then(|code| i32::try_from(code).ok());
        let code = code.map_or(ErrorCode::INTERNAL_ERROR, ErrorCode);
        let text = error["message"].as_str().or(error.as_str()).unwrap_or_default().to_owned();
        let data = error.get_mut("data").map(Value::take);
        return ServerJsonRpcMessage::error(ErrorData::new(code, text, data), Some(id));
    }
    let raw = |result| ServerResult::CustomResult(CustomResult(result));
    let result = json["result"].take();
    let result = match to_handshake {
        true => serde_json::from_value(result).unwrap_or_else(|_| raw(Value::Null)),
        false => raw(result),
    };
    ServerJsonRpcMessage::response(result, id)
}
