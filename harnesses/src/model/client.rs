//! How a harness's MCP client talks to a server. A server that works with one client can fail with
//! another, or give it other tools.

/// The variables that choose a proxy, or name a file of further certificate authorities.
pub(crate) const NETWORK_VARIABLES: &str = "HTTPS_PROXY https_proxy HTTP_PROXY http_proxy \
    ALL_PROXY all_proxy NO_PROXY no_proxy NODE_EXTRA_CA_CERTS CODEX_CA_CERTIFICATE SSL_CERT_FILE";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client {
    pub discovers: Discovers,
    /// Its declared capabilities, as JSON.
    pub capabilities: &'static str,
    /// Whether it asks for tools although the server declares no `tools` capability.
    pub lists_undeclared_tools: bool,
    /// Whether it takes `"nextCursor": ""` for a cursor, and not for the end of the list.
    pub follows_empty_cursor: bool,
    /// Whether a cursor that comes a second time fails the server. Otherwise it ends the list.
    pub rejects_repeated_cursor: bool,
    /// How often it repeats a `tools/list` that gets an HTTP status of 500 or above.
    pub retries: u32,
    /// Whether it does the same for status 429.
    pub retries_when_limited: bool,
    /// The statuses at which even an entry that asks for Streamable HTTP is tried with HTTP+SSE.
    pub falls_back_to_sse: &'static [u16],
    /// The first of these variables that is set names a file of further certificate authorities.
    pub ca_variables: &'static [&'static str],
    /// Whether a server may present a certificate from that file although it is marked `CA:TRUE`.
    pub accepts_ca_as_server: bool,
    pub reads_all_proxy: bool,
}

/// When a client tries `server/discover` before `initialize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Discovers {
    Never,
    OverStdio,
    Always,
}

impl Client {
    /// toolscore's own client, which also stands for the harnesses that were never run.
    pub const PLAIN: Self = Self {
        discovers: Discovers::Always,
        capabilities: "{}",
        lists_undeclared_tools: false,
        follows_empty_cursor: true,
        rejects_repeated_cursor: false,
        retries: 0,
        retries_when_limited: false,
        falls_back_to_sse: &[],
        ca_variables: &["NODE_EXTRA_CA_CERTS"],
        accepts_ca_as_server: true,
        reads_all_proxy: true,
    };

    /// Version 1 of the MCP library for JavaScript, on Node.js or Bun.
    pub const JAVASCRIPT: Self =
        Self { discovers: Discovers::Never, reads_all_proxy: false, ..Self::PLAIN };
}
