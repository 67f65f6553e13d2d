//! Finds the server and the tool behind a name in the records. Most harnesses store only the name
//! that the model saw, in which some punctuation became `_`.

use harnesses::model::offer::{mangle, tool_name};
use harnesses::model::record::{MCP_PREFIX, ToolName};

use crate::audit::Loadout;

pub struct Resolved {
    pub server: String,
    pub tool: String,
    /// Other servers that the name could also belong to.
    pub rivals: Vec<String>,
}

/// `None` if no server in `configured` fits.
pub fn resolve(name: &ToolName, loadout: &Loadout, configured: &[String]) -> Option<Resolved> {
    let (whole, joined, separators): (&str, &str, &[&str]) = match name {
        ToolName::Real { server, tool } => {
            let server = configured.iter().find(|known| **known == **server)?.clone();
            return Some(Resolved { server, tool: tool.to_string(), rivals: Vec::new() });
        }
        ToolName::Prefixed(name) => (name, name.strip_prefix(MCP_PREFIX)?, &["__"]),
        ToolName::Joined(name) if loadout.config.profile().builtin_tools.contains(&&**name) => {
            return None;
        }
        ToolName::Joined(name) if name.contains('.') => (name, name, &["."]),
        ToolName::Joined(name) => (name, name, &["_"]),
    };
    if let Some(tool) = loadout.offer.tools.iter().find(|tool| tool.exposed_as == whole) {
        let (server, tool) =
            (loadout.entry_of(tool).name.clone(), tool_name(loadout.definition(tool)).to_owned());
        return Some(Resolved { server, tool, rivals: Vec::new() });
    }
    let split = |server: &String| {
        let rest =
            spellings(server).iter().find_map(|spelling| joined.strip_prefix(spelling.as_str()))?;
        Some((
            server.clone(),
            separators.iter().find_map(|separator| rest.strip_prefix(separator))?,
        ))
    };
    let mut fits: Vec<(String, &str)> = configured.iter().filter_map(split).collect();
    fits.sort_by_key(|(server, tool)| (tool.len(), !joined.starts_with(server)));
    let (server, tool) = fits.first()?.clone();
    let rivals = fits.into_iter().skip(1).map(|(rival, _)| rival).collect();
    Some(Resolved {
        tool: listed_name(loadout, &server, tool).unwrap_or(tool).to_owned(),
        server,
        rivals,
    })
}

/// The names of a server that no config has. `None` if the tool may not be from MCP at all.
pub fn unconfigured(name: &ToolName) -> Option<Resolved> {
    let (server, tool) = match name {
        ToolName::Real { server, tool } => (&**server, &**tool),
        ToolName::Prefixed(name) => name.strip_prefix(MCP_PREFIX)?.split_once("__")?,
        ToolName::Joined(_) => return None,
    };
    Some(Resolved { server: server.to_owned(), tool: tool.to_owned(), rivals: Vec::new() })
}

/// The ways in which harnesses write a server's name in the names of its tools.
pub fn spellings(server: &str) -> [String; 2] {
    [mangle(server, "_-"), mangle(server, "_")]
}

/// Whether a recorded tool name may stand for the listed one.
pub fn is_same_tool(recorded: &str, listed: &str) -> bool {
    recorded == listed || spellings(listed).iter().any(|spelling| spelling == recorded)
}

fn listed_name<'l>(loadout: &'l Loadout, server: &str, recorded: &str) -> Option<&'l str> {
    let tools = loadout.offer.tools.iter().filter(|tool| loadout.entry_of(tool).name == server);
    let names = tools.map(|tool| tool_name(loadout.definition(tool)));
    names.filter(|listed| is_same_tool(recorded, listed)).min_by_key(|listed| *listed != recorded)
}
