//! What was read from the sources, and what they leave unknown.

use harnesses::document::Location;
use harnesses::model::offer::Catalogue;

use crate::judge::definition::effect::Effect;
use crate::judge::rule::Basis;

/// The advice for a server that cannot be read from its source.
pub const OTHER_INPUTS: &str =
    "Use --server COMMAND to start the server, or --tools FILE for its list";

/// Where the tools come from, and what is unknown. None of it is masked yet.
#[derive(Default)]
pub struct Reading {
    pub files: usize,
    /// One for each tool of the list.
    pub origins: Vec<Origin>,
    pub gaps: Vec<Gap>,
    /// The tools may belong to several servers, or exclude each other.
    pub may_be_several_lists: bool,
}

pub struct Origin {
    pub at: Location,
    /// JSON pointers to the parts of the definition that only running would show.
    pub unknown: Vec<String>,
}

/// Something unknown that belongs to no listed tool.
pub struct Gap {
    pub at: Location,
    /// Why it is unknown, as a clause that does not quote the source.
    pub cause: String,
    /// The real list may have other tools.
    pub hides_tools: bool,
}

#[derive(Default)]
pub struct Found {
    pub catalogue: Catalogue,
    pub server_name: Option<String>,
    pub reading: Reading,
}

impl Reading {
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty() && self.origins.iter().all(|origin| origin.unknown.is_empty())
    }

    pub fn has_every_tool(&self) -> bool {
        !self.gaps.iter().any(|gap| gap.hides_tools)
    }
}

impl Gap {
    pub fn hiding_tools(at: Location, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), hides_tools: true }
    }
}

impl Origin {
    /// What a finding on this tool cannot rest on.
    pub fn unknown_bases(&self) -> impl Iterator<Item = Basis> {
        self.unknown.iter().filter_map(|pointer| {
            let is_text = pointer.ends_with("/description") || pointer.ends_with("/default");
            Some(match pointer.split('/').nth(1)? {
                "description" => Basis::Description,
                "inputSchema" if is_text => Basis::ParameterTexts,
                "inputSchema" => Basis::Schema,
                "annotations" => Basis::Annotations,
                "outputSchema" => Basis::OutputSchema,
                _ => return None,
            })
        })
    }

    /// A tool does not count as only reading if an unknown part could say that it writes.
    pub fn effect(&self, seen: Effect) -> Effect {
        let parts = ["/description", "/inputSchema", "/inputSchema/properties"];
        let may_write = self.unknown.iter().any(|pointer| parts.contains(&pointer.as_str()));
        if seen == Effect::Read && may_write { Effect::Unknown } else { seen }
    }
}
