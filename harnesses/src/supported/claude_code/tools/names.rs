//! The name under which the model sees a tool: `mcp__<server>__<tool>`.

use super::text;
use crate::document::Diagnostic;
use crate::model::offer::mangle;
use crate::supported::claude_code::NAME;

const LIMIT: usize = 128;

pub fn server_part(name: &str) -> String {
    let mangled = mangle(name, "_-");
    if !name.starts_with("claude.ai ") {
        return mangled;
    }
    mangled.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub fn prefix(server: &str) -> String {
    format!("mcp__{}__", server_part(server))
}

pub fn exposed(prefix: &str, tool: &str) -> String {
    format!("{prefix}{}", mangle(&text::clean(tool), "_-"))
}

/// `Err` for a name that costs the tool its place.
pub fn check(
    exposed_as: &str,
    tool: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    Diagnostic::name_too_long(NAME, exposed_as.len(), LIMIT, "drops the tool")
        .map_or(Ok(()), Err)?;
    diagnostics.extend((mangle(tool, "_-") != tool).then(|| Diagnostic::renamed(NAME, exposed_as)));
    Ok(())
}
