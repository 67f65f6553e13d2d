//! Why a server could not be used.

use crate::redact::Excerpt;

#[derive(Clone, Default)]
pub struct Failure {
    pub needs_auth: bool,
    /// A clause in our own words, which never holds a URL or a header: "exited with code 3".
    pub cause: String,
    /// The server's own words: an error's message or the start of an HTTP body.
    pub said: Excerpt,
    /// The end of its stderr.
    pub stderr: Excerpt,
    pub kind: FailureKind,
    /// The `WWW-Authenticate` value of a 401 or 403.
    pub challenge: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailureKind {
    /// It could not be started, or no connection came about.
    Unreachable,
    TimedOut,
    OverLimit,
    /// The process exited, or the connection ended.
    Ended,
    HttpStatus(u16),
    /// It answered with a JSON-RPC error of this code.
    Rpc(i32),
    /// It answered with something that the protocol does not allow.
    #[default]
    Broken,
}

impl Failure {
    pub fn new(kind: FailureKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), ..Self::default() }
    }

    pub(super) fn unreachable(cause: impl Into<String>) -> Self {
        Self::new(FailureKind::Unreachable, cause)
    }

    pub(super) fn ended(cause: impl Into<String>) -> Self {
        Self::new(FailureKind::Ended, cause)
    }

    pub(super) fn broken(cause: impl Into<String>) -> Self {
        Self::new(FailureKind::Broken, cause)
    }

    pub(super) fn saying(self, words: &[u8]) -> Self {
        Self { said: Excerpt::start_of(words), ..self }
    }

    /// Whether another handshake or transport would only meet the same end.
    pub(super) fn is_final(&self) -> bool {
        use FailureKind::{HttpStatus, OverLimit, TimedOut, Unreachable};
        self.needs_auth || matches!(self.kind, Unreachable | TimedOut | OverLimit | HttpStatus(429))
    }
}
