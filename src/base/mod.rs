//! What every layer needs: redaction, errors, wording, and the one way to read inputs and write output.

pub(crate) mod clusters;
pub(crate) mod debug;
pub mod error;
pub(crate) mod glob;
pub(crate) mod group;
pub(crate) mod input;
pub mod output;
pub(crate) mod parallel;
pub(crate) mod place;
pub(crate) mod private;
pub(crate) mod prose;
pub mod redact;
pub(crate) mod shell;
pub(crate) mod suggest;
pub(crate) mod temporary;
pub(crate) mod word_list;
