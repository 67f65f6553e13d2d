//! Speaks MCP on stdio, and hands each tool call to the [`Answerer`].

use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::answer::Answerer;
use super::tools;
use crate::base::error::{self, Error};
use crate::base::redact::{Mask, Safe};

/// The lock lets one call run at a time, so two audits never launch the same server at once.
struct Handler(Arc<Mutex<Answerer>>);

/// Serves until stdin closes.
pub fn run(answerer: Answerer) -> error::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime =
        runtime.map_err(|error| Error::new(format!("cannot serve: {error}"), "Try again"))?;
    let handler = Handler(Arc::new(Mutex::new(answerer)));
    runtime.block_on(async {
        // A client that leaves before the handshake is no error of ours.
        if let Ok(running) = handler.serve(rmcp::transport::stdio()).await {
            _ = running.waiting().await;
        }
    });
    Ok(())
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("toolscore", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        serde_json::from_value(tools::list()).map(ListToolsResult::with_all_items).map_err(bug)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let answerer = Arc::clone(&self.0);
        let reply = tokio::task::spawn_blocking(move || reply(&answerer, request));
        reply.await.map(Into::into).map_err(bug)
    }
}

fn reply(answerer: &Mutex<Answerer>, request: CallToolRequestParams) -> CallToolResult {
    let mut mask = Mask::default();
    let call = tools::parse(&request.name, request.arguments.unwrap_or_default());
    let page = call.and_then(|(call, view)| {
        answerer.lock().unwrap_or_else(PoisonError::into_inner).page(call, view, &mut mask)
    });
    let content = |text: Safe| vec![ContentBlock::text(text.as_str())];
    match page {
        Ok(page) => CallToolResult::success(content(page)),
        Err(error) => CallToolResult::error(content(error.masked(&mask))),
    }
}

fn bug(_: impl std::error::Error) -> ErrorData {
    ErrorData::internal_error("toolscore hit a bug", None)
}
