//! Changes config files. Nothing else in toolscore writes one.
//!
//! ```text
//! patches -> Change (in memory) -> permission, effect -> commit -> journal -> undo
//! ```

mod change;
mod commit;
pub mod effect;
mod file;
pub mod journal;
mod lock;
mod overlay;
pub mod permission;

pub use change::{Change, Refusal};
pub use commit::{Undone, undo};
pub use overlay::frozen;
