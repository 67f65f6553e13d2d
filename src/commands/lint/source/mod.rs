//! Reads a Python server's tools from its source, without running it.
//!
//! ```text
//! files -> syntax -> program (scopes and names) -> eval -> registrations -> definition -> servers
//! ```

mod budget;
mod classes;
mod definition;
mod docstring;
mod eval;
mod files;
mod lookup;
mod operators;
mod program;
mod property;
mod registrations;
mod schema;
mod servers;
mod syntax;
mod text;
mod types;
mod unknown;
mod value;

use std::path::Path;

use harnesses::Host;
use harnesses::document::Location;
use harnesses::model::offer::Catalogue;
use serde_json::Value as Json;

use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::judge::grade::lint::Linted;
use crate::judge::rule::{Basis, Finding};
use crate::mcp::catalog::Listed;
use eval::Evaluator;
use program::Program;

const OTHER_INPUTS: &str = "Use --server COMMAND to start the server, or --tools FILE for its list";

/// Room to walk and drop the deepest tree that `syntax` lets through.
const STACK_BYTES: usize = 128 << 20;

/// What the sources leave open. None of it is masked yet.
#[derive(Default)]
pub struct Reading {
    pub files: usize,
    /// One for each tool of the list.
    pub origins: Vec<Origin>,
    pub gaps: Vec<Gap>,
    /// The tools may belong to several servers, or exclude each other.
    may_be_apart: bool,
}

pub struct Origin {
    pub at: Location,
    /// JSON pointers to the parts of the definition that only running would show.
    pub unknown: Vec<String>,
}

/// Something unknown that belongs to no listed tool.
pub struct Gap {
    pub at: Location,
    /// A clause that quotes no source.
    pub cause: String,
    /// The real list may have other tools.
    pub hides_tools: bool,
}

#[derive(Default)]
struct Found {
    catalogue: Catalogue,
    server_name: Option<String>,
    reading: Reading,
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
    fn hiding_tools(at: Location, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), hides_tools: true }
    }
}

/// Grades the server in a file or folder. `name` is its name in users' configs.
pub fn lint(path: &Path, name: &str, host: &Host, mask: &mut Mask) -> Result<(Linted, Reading)> {
    let Found { catalogue, server_name, reading } = std::thread::scope(|threads| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let reader = builder.spawn_scoped(threads, || read(path, host, mask)).ok();
        let outcome = reader.and_then(|reader| reader.join().ok());
        outcome.unwrap_or_else(|| Err(Error::new("cannot read the sources", OTHER_INPUTS)))
    })?;
    let server_name = server_name.map(|name| mask.line(&name));
    let listed = Listed { server_name, ..Listed::of_catalogue(catalogue, mask) };
    let mut linted = Linted::new(listed, mask.apply(name).into_owned(), true);
    for (tool, origin) in linted.review.tools.iter_mut().zip(&reading.origins) {
        tool.effect = unknown::effect(tool.effect, origin);
    }
    linted.revise(|finding, tool| revised(finding, tool, &reading));
    Ok((linted, reading))
}

/// The finding with its place, unless it rests on something unknown.
fn revised(finding: Finding, tool: Option<usize>, reading: &Reading) -> Option<Finding> {
    if reading.may_be_apart && finding.rests_on.contains(&Basis::OneList) {
        return None;
    }
    let Some(origin) = tool.and_then(|index| reading.origins.get(index)) else {
        return Some(finding);
    };
    let mut open = origin.unknown.iter().filter_map(|pointer| unknown::basis(pointer));
    open.all(|basis| !finding.rests_on.contains(&basis)).then(|| finding.at(&origin.at))
}

fn read(path: &Path, host: &Host, mask: &mut Mask) -> Result<Found> {
    let (files, unread) = files::read(path, host)?;
    let program = Program::new(&files);
    let mut found = registrations::find(&Evaluator::new(&program));
    // A key may end up in a default or a description.
    program.constants().for_each(|(name, value)| mask.learn_constant(name, value));
    found.catalogue.tools.iter().for_each(|tool| learn_defaults("", tool, mask));
    found.reading.files = files.len();
    found.reading.gaps.splice(..0, unread);
    if found.catalogue.tools.is_empty() && found.reading.has_every_tool() {
        let message = format!("{} has no tool of FastMCP or the official SDK", path.display());
        return Err(Error::new(message, OTHER_INPUTS));
    }
    Ok(found)
}

fn learn_defaults(name: &str, schema: &Json, mask: &mut Mask) {
    mask.learn_constant(name, schema["default"].as_str().unwrap_or_default());
    for (key, member) in schema.as_object().into_iter().flatten() {
        learn_defaults(key, member, mask);
    }
}
