//! toolscore as an MCP server on stdio.
//!
//! A [`Question`] has no field for a command, a URL or a folder, so a caller cannot choose what is
//! started. Nothing starts before a tool is called, and an audit calls no tool, so a server that
//! finds itself among the configured ones lists itself once and stops there.

pub(super) mod args;
mod pages;
mod question;

use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

pub use question::{Question, Topic};

use crate::base::error::{Error, Result};
use crate::base::redact::{Mask, Safe};

/// Gives the whole answer to a question, teaching the mask whatever it reads.
pub trait Answerer: Send + Sync + 'static {
    fn answer(&self, question: &Question, mask: &mut Mask) -> Result<Safe>;
}

struct Server<A>(Arc<Desk<A>>);

struct Desk<A> {
    answerer: A,
    /// Later pages come from here, so that they launch nothing again and fit the first.
    last: Mutex<Option<(Question, Safe)>>,
}

/// Serves until stdin closes.
pub fn run(answerer: impl Answerer) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime =
        runtime.map_err(|error| Error::new(format!("cannot serve: {error}"), "Try again"))?;
    let server = Server(Arc::new(Desk { answerer, last: Mutex::default() }));
    runtime.block_on(async {
        // A client that leaves before the handshake is no error of ours.
        if let Ok(running) = server.serve(rmcp::transport::stdio()).await {
            _ = running.waiting().await;
        }
    });
    Ok(())
}

impl<A: Answerer> Desk<A> {
    fn reply(&self, request: CallToolRequestParams) -> CallToolResult {
        let mut mask = Mask::default();
        let text = |text: Safe| vec![ContentBlock::text(text.as_str())];
        match self.page(request, &mut mask) {
            Ok(page) => CallToolResult::success(text(page)),
            Err(error) => CallToolResult::error(text(error.masked(&mask))),
        }
    }

    /// One call at a time, which also keeps two audits from launching the same server at once.
    fn page(&self, request: CallToolRequestParams, mask: &mut Mask) -> Result<Safe> {
        let (question, page) =
            Question::parse(&request.name, request.arguments.unwrap_or_default())?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = match last.take().filter(|(asked, _)| page > 1 && *asked == question) {
            Some((_, answer)) => answer,
            None => self.answerer.answer(&question, mask)?,
        };
        pages::page(&last.insert((question, answer)).1, page)
    }
}

impl<A: Answerer> ServerHandler for Server<A> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("toolscore", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let tools = serde_json::from_str(include_str!("tools.json"));
        tools.map(ListToolsResult::with_all_items).map_err(|_| internal_error())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let desk = self.0.clone();
        let reply = tokio::task::spawn_blocking(move || desk.reply(request)).await;
        reply.map(Into::into).map_err(|_| internal_error())
    }
}

fn internal_error() -> ErrorData {
    ErrorData::internal_error("toolscore hit a bug", None)
}
