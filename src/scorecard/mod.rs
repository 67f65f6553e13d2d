//! A server's scorecard for its author: how its tools behave, and how ready it is to adopt.
//!
//! ```text
//! list -> plan (cases, values) -> protocol checks -> calls (judge) -> behaviour, readiness
//! ```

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
mod session;
pub mod support;
mod validator;
mod values;

use harnesses::Host;
use harnesses::entry::Transport;
use harnesses::launch::Target;

use crate::catalog::Listed;
use crate::launch::http::Endpoint;
use crate::launch::{self, Deadline, Dialer, Failure};
use crate::redact::Mask;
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
        let listing = launch::list(&connection, Deadline::after(self.dialer.job().timeout)).await?;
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
