//! Keeps secrets out of every output.
//!
//! A [`Mask`] learns the secrets of a run and turns any text into a [`Safe`]. Reports, renderers
//! and the output accept nothing else.

pub mod arguments;
pub mod embedded;
mod encodings;
mod excerpt;
pub mod looks;
mod mask;
mod matcher;
mod safe;
mod secret;
pub mod shapes;
mod sources;
mod unescaped;

pub use excerpt::Excerpt;
pub use mask::{Exposed, Mask, REDACTED};
pub(crate) use safe::safe;
pub use safe::{Safe, SafeJson, Show, is_invisible};
