//! Runs the rules over a server's tools, and turns their findings into scores and grades.

pub mod lint;
mod losses;
mod review;
mod reviews;
pub mod score;

pub use review::{Review, ToolReview};
pub use reviews::Reviews;
pub use score::Grade;
