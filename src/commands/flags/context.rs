//! What every command is given.

use super::host::HostArgs;
use crate::base::redact::Mask;

pub struct Context {
    pub host: HostArgs,
    /// It learns the run's secrets, and masks them in all output.
    pub mask: Mask,
}
