//! One conversation with one server, in raw JSON.

use std::sync::Arc;
use std::time::Duration;

use harnesses::model::client::Client;
use harnesses::model::entry::Transport;
use http::HeaderMap;
use rmcp::RoleClient;
use rmcp::model::{
    ClientConfig, ClientRequest, CustomRequest, ErrorData, Implementation, ProtocolVersion,
    ServerResult,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, PeerRequestOptions,
    RunningService, ServiceError,
};
use rmcp::transport::DynamicTransportError;
use serde_json::{Value, json};

use super::bridge::Bridge;
use super::dispatcher::Dispatcher;
use super::http::parameter_headers;
use super::limits::Deadline;
use super::process::{Exit, ProcessHandle};
use super::{Failure, FailureKind};
use crate::base::redact::Excerpt;

/// A server that has completed its handshake. Dropping it shuts the server down.
pub struct Connection {
    pub(super) link: Link,
    pub(super) client: Client,
    service: RunningService<RoleClient, ClientConfig>,
}

pub struct Request<'a> {
    method: &'a str,
    params: Value,
    /// Only Streamable HTTP sends them.
    headers: HeaderMap,
}

impl<'a> Request<'a> {
    pub fn new(method: &'a str, params: Value) -> Self {
        Self { method, params, headers: HeaderMap::new() }
    }

    pub fn call(tool: &str, input_schema: &Value, arguments: &Value) -> Self {
        let params = json!({"name": tool, "arguments": arguments});
        Self { method: "tools/call", params, headers: parameter_headers(input_schema, arguments) }
    }
}

/// A JSON-RPC error that a server answered with.
pub struct RpcError {
    pub code: i32,
    pub message: String,
}

/// The server's result or error, or why neither came.
pub type Reply = Result<Result<Value, RpcError>, Failure>;

/// The transport under a connection, which exists before the handshake.
pub struct Link {
    pub dispatcher: Arc<Dispatcher>,
    pub process: Option<ProcessHandle>,
    pub transport: Transport,
}

impl Connection {
    pub(super) async fn handshake(
        link: Link,
        bridge: Bridge,
        client: Client,
        mode: ClientLifecycleMode,
        deadline: Deadline,
    ) -> Result<Self, Failure> {
        let handshake = client_config(client).serve_with_lifecycle(bridge, mode);
        match deadline.bound(Box::pin(handshake)).await {
            Ok(Ok(service)) => Ok(Self { link, client, service }),
            Ok(Err(error)) => Err(link.explain(link.handshake_failure(error))),
            Err(timeout) => Err(link.explain(timeout)),
        }
    }

    pub(super) fn protocol_version(&self) -> String {
        let server = self.service.peer_info();
        server.map(|server| server.protocol_version.to_string()).unwrap_or_default()
    }

    pub fn transport(&self) -> Transport {
        self.link.transport
    }

    /// How many lines the server has sent that were not protocol messages.
    pub fn noise_lines(&self) -> usize {
        self.link.dispatcher.noise_lines()
    }

    /// The server's result or error as sent, or why neither came. A request that times out is
    /// cancelled, and the connection stays open unless [`Self::has_ended`].
    pub async fn request(&self, request: Request<'_>, timeout: Duration) -> Reply {
        self.link.dispatcher.reset_limits();
        self.exchange(request, Deadline::after(timeout)).await
    }

    /// Sends a request that counts towards the same size limits as the requests before it.
    pub(super) async fn exchange(&self, request: Request<'_>, deadline: Deadline) -> Reply {
        let params = Some(request.params).filter(|params| !params.is_null());
        let mut custom = CustomRequest::new(request.method, params);
        custom.extensions.insert(request.headers);
        let request = ClientRequest::CustomRequest(custom);
        let reply = async {
            let options = PeerRequestOptions::no_options();
            let mut sent = self.service.send_cancellable_request(request, options).await?;
            let Ok(reply) = deadline.bound(&mut sent.rx).await else {
                // Not awaited: a server that has stopped reading would hold us up.
                tokio::spawn(sent.cancel(None));
                return Err(ServiceError::Timeout { timeout: Duration::ZERO });
            };
            reply.unwrap_or(Err(ServiceError::TransportClosed))
        };
        let failure = match reply.await {
            Ok(ServerResult::CustomResult(result)) => return Ok(Ok(result.0)),
            Ok(typed) => return Ok(Ok(serde_json::to_value(typed).unwrap_or_default())),
            Err(ServiceError::McpError(error)) => return Ok(Err(error.into())),
            Err(ServiceError::Timeout { .. }) => deadline.missed(),
            Err(ServiceError::TransportSend(error)) => recover(&error),
            Err(_) => self.link.end_reason(),
        };
        Err(self.link.explain(failure))
    }

    /// Whether the process has exited, or the transport has broken for good.
    pub fn has_ended(&self) -> bool {
        self.link.dispatcher.end_reason().is_some()
    }

    /// Shuts the server down and, if it is a process, returns how it exited. It has the `grace`
    /// period to exit by itself once its stdin is closed.
    pub async fn close(mut self, grace: Duration) -> Option<Exit> {
        Some(self.link.process.take()?.stop(grace).await)
    }
}

/// Declares the harness's capabilities, but under toolscore's own name.
fn client_config(client: Client) -> ClientConfig {
    let capabilities = serde_json::from_str(client.capabilities).unwrap_or_default();
    let identity = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    ClientConfig::new(capabilities, identity)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
}

/// Takes our own failure back out of the error that rmcp wrapped it in.
fn recover(error: &DynamicTransportError) -> Failure {
    let ours = error.error.downcast_ref::<Failure>().cloned();
    ours.unwrap_or_else(|| Failure::ended("could not be written to"))
}

impl Link {
    fn end_reason(&self) -> Failure {
        self.dispatcher.end_reason().unwrap_or_else(|| Failure::ended("closed the connection"))
    }

    /// rmcp's error messages quote unmasked input, so each is replaced by our own words.
    fn handshake_failure(&self, error: ClientInitializeError) -> Failure {
        use ClientInitializeError as Error;
        match error {
            Error::LegacyFallbackFailed { fallback, .. } => self.handshake_failure(*fallback),
            Error::TransportError { error, .. } => recover(&error),
            Error::ConnectionClosed(_) => self.end_reason(),
            Error::JsonRpcError(error) => RpcError::from(error).failure("the handshake"),
            Error::NoCompatibleProtocolVersion { server_supported, .. } => {
                let versions: Vec<_> =
                    server_supported.iter().map(|version| version.as_str()).collect();
                Failure::broken("speaks no protocol version that toolscore knows")
                    .saying(versions.join(", ").as_bytes())
            }
            _ => Failure::broken("answered the handshake with a malformed result")
                .saying(self.dispatcher.handshake().to_string().as_bytes()),
        }
    }

    /// Adds what else the server wrote, which is often the real reason.
    pub fn explain(&self, mut failure: Failure) -> Failure {
        let unanswered = matches!(failure.kind, FailureKind::TimedOut | FailureKind::Ended);
        if unanswered && self.dispatcher.noise_lines() > 0 {
            failure.cause =
                format!("{failure}, having sent text that is no protocol message").into();
            failure.fix = "Check that this starts an MCP server, and that it logs to stderr";
            failure.said = self.dispatcher.first_noise();
        }
        failure.traces.stderr = self.stderr();
        failure.traces.stdout = self.dispatcher.noise();
        failure.traces.has_open_message = self.dispatcher.has_open_message();
        failure
    }

    pub(super) fn stderr(&self) -> Excerpt {
        self.process.as_ref().map_or_else(Excerpt::default, ProcessHandle::stderr)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.dispatcher.end(Failure::ended("was closed"));
    }
}

impl RpcError {
    pub(super) fn failure(&self, request: &str) -> Failure {
        let cause = format!("answered {request} with error {}", self.code);
        Failure::new(FailureKind::Rpc(self.code), cause).saying(self.message.as_bytes())
    }
}

impl From<ErrorData> for RpcError {
    fn from(error: ErrorData) -> Self {
        Self { code: error.code.0, message: error.message.into_owned() }
    }
}
