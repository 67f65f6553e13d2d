//! Why a server could not be used, and what to do about it.

use std::fmt;

use harnesses::model::entry::Transport;

use crate::base::redact::{Excerpt, Mask, Safe, safe};

/// A line of a server's own text is cut to this length in a report.
pub(super) const LINE_CHARACTERS: usize = 300;
pub(super) const CHECK_ENDPOINT: &str = "Check that the URL is the server's MCP endpoint";
pub(super) const CHECK_PROXY: &str = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY";

#[derive(Clone)]
pub struct Failure {
    pub kind: FailureKind,
    /// A clause in our own words, which never holds a URL or a header: "exited with code 3".
    pub cause: Box<str>,
    /// What to do next: a sentence without a full stop.
    pub fix: &'static str,
    /// The server's own words: an error's message or the start of an HTTP body.
    pub said: Excerpt,
    pub traces: Box<Traces>,
    /// The `WWW-Authenticate` value of a 401 or 403.
    pub challenge: Option<Box<str>>,
}

/// What else a failed server showed, for a diagnosis.
#[derive(Clone, Default)]
pub struct Traces {
    /// The end of its stderr.
    pub stderr: Excerpt,
    /// The start of what it wrote to stdout that was no protocol message.
    pub stdout: Excerpt,
    /// Its stdout ends in JSON that no line break follows.
    pub has_open_message: bool,
    /// The transport on which its URL does answer.
    pub answers_on: Option<Transport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// It could not be started, or no connection came about.
    Unreachable,
    /// It was reached, and its certificate or TLS handshake was at fault.
    Tls,
    TimedOut,
    OverLimit,
    /// The process exited, or the connection ended.
    Ended,
    HttpStatus(u16),
    /// It answered with a JSON-RPC error of this code.
    Rpc(i32),
    /// It answered with something that the protocol does not allow.
    Broken,
}

impl FailureKind {
    fn usual_fix(self) -> &'static str {
        match self {
            Self::Unreachable => "Check the URL, and that the server is running",
            Self::Tls => "Check the server's certificate, and that this machine trusts its issuer",
            Self::TimedOut => "Find out what the server is waiting for; `--timeout` waits longer",
            Self::OverLimit => "Have the server send less, such as fewer or smaller tools",
            Self::HttpStatus(300..400) => "Use the URL that it redirects to, if you trust that",
            Self::HttpStatus(401 | 403) => "Give it a valid token or key",
            Self::HttpStatus(407) => CHECK_PROXY,
            Self::HttpStatus(429) => "Try again later",
            Self::HttpStatus(400..500) => CHECK_ENDPOINT,
            Self::HttpStatus(_) | Self::Ended | Self::Rpc(_) => "Look in the server's own log",
            Self::Broken => "Check that this is an MCP server, and update it or its SDK",
        }
    }
}

impl Failure {
    pub(super) fn new(kind: FailureKind, cause: impl Into<Box<str>>) -> Self {
        let (said, traces, challenge) = Default::default();
        Self { kind, cause: cause.into(), fix: kind.usual_fix(), said, traces, challenge }
    }

    pub(super) fn unreachable(cause: impl Into<Box<str>>) -> Self {
        Self::new(FailureKind::Unreachable, cause)
    }

    pub(super) fn ended(cause: impl Into<Box<str>>) -> Self {
        Self::new(FailureKind::Ended, cause)
    }

    pub(super) fn broken(cause: impl Into<Box<str>>) -> Self {
        Self::new(FailureKind::Broken, cause)
    }

    pub(super) fn saying(self, words: &[u8]) -> Self {
        Self { said: Excerpt::start_of(words), ..self }
    }

    pub(super) fn fix(self, fix: &'static str) -> Self {
        Self { fix, ..self }
    }

    /// The cause followed by the server's own words, ready to be shown.
    pub fn masked(&self, mask: &Mask) -> Safe {
        let cause = mask.line(&self.cause);
        let said = Safe::join(mask.excerpt(&self.said).lines(), " ").cut(LINE_CHARACTERS);
        if said.is_empty() { cause } else { safe!("{}: {}", cause, said) }
    }

    pub fn needs_auth(&self) -> bool {
        matches!(self.kind, FailureKind::HttpStatus(401 | 403))
    }

    /// Whether both ended in the same way and with the same words.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.cause, &self.said.text, &self.traces.stderr.text)
            == (&other.cause, &other.said.text, &other.traces.stderr.text)
    }

    /// Whether another handshake or transport would fail in the same way.
    pub(super) fn is_final(&self) -> bool {
        use FailureKind::{HttpStatus, OverLimit, TimedOut, Tls, Unreachable};
        matches!(self.kind, Unreachable | Tls | TimedOut | OverLimit | HttpStatus(401 | 403 | 429))
    }
}

/// Shows none of the server's words, which are unmasked.
impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Failure {}
