//! A server's scorecard for its author: how its tools behave, and how ready it is to adopt.
//!
//! ```text
//! list -> plan (cases, values) -> protocol checks -> calls (judge) -> behaviour, readiness
//! ```

pub(super) mod args;
pub mod auth;
pub mod behaviour;
pub mod calls;
pub mod cases;
mod json_file;
pub mod judge;
pub mod part;
pub mod plan;
mod protocol;
pub mod readiness;
pub mod report;
mod session;
pub mod support;
mod validator;
mod values;
mod view;

use harnesses::Host;
use harnesses::model::entry::Transport;
use harnesses::model::launch::Target;

use crate::base::redact::Mask;
use crate::mcp::catalog::Listed;
use crate::mcp::http::Endpoint;
use crate::mcp::{self, Deadline, Dialer, Failure};
use calls::{Caller, Trial};
use part::Part;
use plan::{Choices, Plan};
use protocol::Greeting;
use session::Session;

/// What talking to a server showed.
pub struct Examined {
    pub listed: Listed,
    pub plan: Plan,
    /// In the order of the tools.
    pub trials: Vec<Trial>,
    pub protocol: Option<Part>,
}

pub struct Examiner<'a> {
    pub dialer: &'a Dialer,
    pub host: &'a Host,
    pub choices: &'a Choices,
    /// List the tools, and send nothing else.
    pub dry_run: bool,
    pub mask: &'a Mask,
}

impl Examiner<'_> {
    /// Fails only if the server cannot be listed.
    pub async fn examine(&self) -> Result<Examined, Failure> {
        let mask = self.mask;
        let connection = self.dialer.open().await?;
        let listing = mcp::list(&connection, Deadline::after(self.dialer.job().timeout)).await?;
        let (tools, capabilities) = (listing.catalogue.tools.clone(), listing.capabilities.clone());
        let listed = Listed::new(listing, mask);
        let plan = Plan::new(&tools, &listed.catalogue.tools, self.choices, mask);
        if self.dry_run {
            return Ok(Examined { listed, trials: calls::unsent(&plan), plan, protocol: None });
        }

        let transport = connection.transport();
        let version = listed.protocol_version.clone().unwrap_or_default();
        let greeting =
            Greeting { listed: &listed, capabilities: &capabilities, transport, version };
        let mut session = Session::new(self.dialer, connection);
        let probed = protocol::probe(&mut session, &greeting, self.endpoint()?, mask).await;
        // A remote server may count every request against a rate limit.
        let pings = probed.answers_ping && transport == Transport::Stdio;
        let trials = Caller { session: &mut session, pings, mask }.run(&plan).await;
        Ok(Examined { listed, plan, trials, protocol: Some(probed.finish(&session)) })
    }

    fn endpoint(&self) -> Result<Option<Endpoint>, Failure> {
        let Target::Remote(remote) = &self.dialer.job().target else { return Ok(None) };
        Endpoint::new(remote.url(), &remote.headers, &self.host.env).map(Some)
    }
}
