//! The error type and the exit codes.

use std::fmt::Display;

use super::redact::{Mask, Safe, safe};

/// A usage or input error. Its text is masked on the way out.
#[derive(Debug)]
pub struct Error {
    /// A clause in lower case, with the place and the cause.
    pub message: String,
    /// What to do next: a sentence without a full stop.
    pub advice: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Display, advice: impl Display) -> Self {
        Self { message: message.to_string(), advice: advice.to_string() }
    }

    pub fn masked(&self, mask: &Mask) -> Safe {
        let stop = if self.advice.ends_with('?') { "" } else { "." };
        safe!("error: {}\n{}{}", mask.line(&self.message), mask.text(&self.advice), stop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
    /// A gate was asked for but could not be judged.
    Unjudged = 3,
}
