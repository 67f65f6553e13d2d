//! The languages that config files are written in.

use std::path::Path;

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Json(Dialect),
    Toml,
    PropertyList,
}

/// What a harness accepts beyond strict JSON.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub(crate) byte_order_mark: bool,
    pub(crate) comments: bool,
    pub(crate) trailing_commas: bool,
    /// A file of no bytes reads as `{}`.
    pub empty: bool,
}

impl Dialect {
    /// Public for the fuzz targets.
    pub const STRICT: Self =
        Self { byte_order_mark: false, comments: false, trailing_commas: false, empty: false };
    pub(crate) const JSONC: Self =
        Self { byte_order_mark: true, comments: true, trailing_commas: true, empty: true };
}

/// What a file's name tells of its syntax, whichever harness reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Json,
    Toml,
}

impl FileFormat {
    pub fn of(file: &Path) -> Self {
        if file.extension().is_some_and(|ending| ending == "toml") {
            Self::Toml
        } else {
            Self::Json
        }
    }

    /// The most lenient syntax in which any harness reads such a file.
    pub(crate) fn syntax(self) -> Syntax {
        if self == Self::Toml { Syntax::Toml } else { Syntax::Json(Dialect::JSONC) }
    }
}
