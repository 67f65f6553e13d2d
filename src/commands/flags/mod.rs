//! The flags that several commands share, and the checks on them.

pub mod audit;
pub mod context;
pub mod host;
pub mod mistakes;
pub mod output;
pub mod overwrite;
pub mod policy;
pub mod target;
pub mod values;
