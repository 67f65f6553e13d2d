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
mod reading;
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
use serde_json::Value as Json;

use crate::base::error::{Error, Result};
use crate::base::redact::Mask;
use crate::judge::grade::lint::Linted;
use crate::judge::rule::{Basis, Finding};
use crate::mcp::catalog::Listed;
use eval::Evaluator;
use program::Program;
pub use reading::Reading;
use reading::{Found, OTHER_INPUTS};

/// The stack must be large enough to walk and drop the deepest tree that `syntax` lets through.
const STACK_BYTES: usize = 128 << 20;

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
        tool.effect = origin.effect(tool.effect);
    }
    linted.revise(|finding, tool| revised(finding, tool, &reading));
    Ok((linted, reading))
}

/// The finding with its place, unless it rests on something unknown.
fn revised(finding: Finding, tool: Option<usize>, reading: &Reading) -> Option<Finding> {
    if reading.may_be_several_lists && finding.rests_on.contains(&Basis::OneList) {
        return None;
    }
    let Some(origin) = tool.and_then(|index| reading.origins.get(index)) else {
        return Some(finding);
    };
    let is_sure = origin.unknown_bases().all(|basis| !finding.rests_on.contains(&basis));
    is_sure.then(|| finding.at(&origin.at))
}

fn read(path: &Path, host: &Host, mask: &mut Mask) -> Result<Found> {
    let (files, unread) = files::read(path, host)?;
    let program = Program::new(&files);
    let mut found = registrations::find(&Evaluator::new(&program));
    // A secret in a constant may end up in a default or a description, so the mask learns them all.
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
