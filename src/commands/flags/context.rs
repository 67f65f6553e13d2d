//! What every command is given.

use super::host::HostArgs;
use crate::base::redact::Mask;

pub struct Context {
    pub host: HostArgs,
    /// The one mask of the run.
    pub mask: Mask,
}
