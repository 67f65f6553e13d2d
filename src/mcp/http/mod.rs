//! The two HTTP transports, and the client that they and OAuth discovery share.

mod client;
mod endpoint;
mod events;
mod headers;
mod network;
pub(super) mod old_sse;
mod proxy;
mod response;
pub(super) mod streamable;
mod tls;

pub use client::HttpClient;
pub use endpoint::Endpoint;
pub use headers::{
    EVENT_STREAM, JSON, PROTOCOL_VERSION, SESSION_ID, header_map, parameter_headers,
    protocol_headers,
};
pub use network::Network;
pub use proxy::{address, is_loopback, is_proxied, web_url};
pub use response::{header, json_body};
