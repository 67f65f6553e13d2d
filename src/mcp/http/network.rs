//! The way to the network that a harness takes: its proxy variables and the issuers that it trusts.

use std::sync::Arc;

use harnesses::Host;
use harnesses::host::Env;
use harnesses::model::client::Client;
use harnesses::model::launch::Remote;

#[derive(Clone)]
pub struct Network {
    /// Where the proxy is looked up.
    pub(super) env: Env,
    pub(super) authorities: Option<Authorities>,
}

/// Certificate authorities that are trusted beside the system's.
#[derive(Clone, PartialEq)]
pub(super) struct Authorities {
    pub pem: Arc<[u8]>,
    /// See [`Client::accepts_ca_as_server`].
    pub may_be_servers: bool,
}

impl Network {
    /// Like Node.js, it passes over a file of authorities that cannot be read.
    pub fn new(host: &Host, client: &Client, remote: Option<&Remote>) -> Self {
        let env = remote.and_then(|remote| remote.network_env.as_ref()).unwrap_or(&host.env);
        let file = client
            .ca_variables
            .iter()
            .find_map(|name| env.get(name).filter(|file| !file.is_empty()));
        let pem = file.and_then(|file| host.files.read(&host.resolve(file)).ok());
        let may_be_servers = client.accepts_ca_as_server;
        Self {
            env: env.filtered(|name, _| {
                client.reads_all_proxy || !name.eq_ignore_ascii_case("all_proxy")
            }),
            authorities: pem.map(|pem| Authorities { pem: pem.into(), may_be_servers }),
        }
    }

    /// For requests that no harness would make.
    pub fn own(host: &Host) -> Self {
        Self::new(host, &Client::PLAIN, None)
    }
}
