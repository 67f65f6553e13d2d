//! Our transports, as rmcp sees them. rmcp keeps the handshake and matches replies to requests;
//! its own transports would drop unknown fields of a tool and wait for ever on a bad reply.

use std::sync::Arc;

use futures::future::BoxFuture;
use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, CustomResult, ErrorCode, ErrorData, RequestId, ServerJsonRpcMessage,
    ServerResult,
};
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::sync::mpsc;

use super::Failure;
use super::inbox::{Inbox, Reply, Sorted};

/// The sending half of a transport. What comes back goes to the [`Inbox`].
pub trait Outlet: Send + Sync {
    fn send<'a>(&'a self, message: &'a Value) -> BoxFuture<'a, Result<(), Failure>>;
}

pub struct Bridge {
    outlet: Arc<dyn Outlet>,
    inbox: Arc<Inbox>,
    replies: mpsc::UnboundedReceiver<Reply>,
}

impl Bridge {
    pub fn new(outlet: Arc<dyn Outlet>, inbox: Arc<Inbox>, sorted: Sorted) -> Self {
        tokio::spawn(send_answers(Arc::clone(&outlet), Arc::clone(&inbox), sorted.answers));
        Self { outlet, inbox, replies: sorted.replies }
    }
}

async fn send_answers(
    outlet: Arc<dyn Outlet>,
    inbox: Arc<Inbox>,
    mut answers: mpsc::Receiver<Value>,
) {
    let send_all = async {
        while let Some(answer) = answers.recv().await {
            let _ = outlet.send(&answer).await;
        }
    };
    let _ = inbox.while_open(send_all).await;
}

impl Transport<RoleClient> for Bridge {
    type Error = Failure;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Failure>> + Send + 'static {
        let (outlet, inbox) = (Arc::clone(&self.outlet), Arc::clone(&self.inbox));
        let message = serde_json::to_value(message).unwrap_or_default();
        inbox.sending(&message);
        async move {
            let sent = inbox.while_open(outlet.send(&message)).await.flatten();
            if let (Err(_), Some(id)) = (&sent, message["id"].as_i64()) {
                inbox.give_up_on(id);
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.inbox.while_open(self.replies.recv()).await.ok()?.map(for_rmcp)
    }

    async fn close(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}

/// Only a handshake's result is given a type. Any other passes through rmcp untouched.
fn for_rmcp(Reply { id, to_handshake, mut json }: Reply) -> ServerJsonRpcMessage {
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
