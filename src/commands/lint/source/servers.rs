//! The servers that the sources make, and which of them are mounted in which.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::classes::SERVERS;
use super::eval::Evaluator;
use super::program::{Place, Program};
use super::reading::{Found, Gap, Origin};
use super::value::{Call, Value};

const MAX_NESTING: usize = 100;

const SECOND_SERVER: &str = "another server is made here, so the tools of all are graded as one \
                             list, without the rules on duplicates";
const NO_OWNER: &str = "this tool's server is not known, so its name may lack a prefix";

#[derive(Default)]
pub struct Servers {
    pub made: Vec<Call>,
    /// By the mounted server.
    mounts: HashMap<Place, Mount>,
}

pub struct Registered {
    pub definition: Json,
    pub origin: Origin,
    /// The server that the tool is registered with, if that is known.
    pub server: Option<Place>,
}

struct Mount {
    parent: Place,
    /// What goes before the names of the mounted server's tools.
    prefix: String,
}

impl Servers {
    /// Notes `parent.mount(child, namespace)`, and tells whether all of it was understood.
    pub fn mount(&mut self, evaluator: &Evaluator, call: &Call) -> bool {
        let Some((child, mount)) = read_mount(evaluator, call) else { return false };
        let above: Vec<Place> = self.above(mount.parent).map(|mount| mount.parent).collect();
        let is_loop = child == mount.parent || above.contains(&child) || above.len() == MAX_NESTING;
        let is_simple = !is_loop && !self.mounts.contains_key(&child);
        if is_simple {
            self.mounts.insert(child, mount);
        }
        is_simple
    }

    /// Names the tools as the outermost server lists them, and takes its name and instructions.
    pub fn combine(&self, tools: Vec<Registered>, found: &mut Found, program: &Program) {
        let made: HashSet<Place> = self.made.iter().map(|server| server.place).collect();
        for Registered { mut definition, origin, server } in tools {
            if let Some(server) = server.filter(|place| made.contains(place)) {
                let name = definition["name"].as_str().unwrap_or_default().to_owned();
                let prefixed =
                    self.above(server).fold(name, |name, mount| mount.prefix.clone() + &name);
                definition["name"] = prefixed.into();
            } else if !self.mounts.is_empty() {
                found.reading.gaps.push(Gap::hiding_tools(origin.at.clone(), NO_OWNER));
                found.reading.may_be_several_lists = true;
            }
            found.catalogue.tools.push(definition);
            found.reading.origins.push(origin);
        }
        found.catalogue.first_page = found.catalogue.tools.len();
        let at = |server: &Call| program.locate(server.place);
        let mut outermost =
            self.made.iter().filter(|server| !self.mounts.contains_key(&server.place));
        let Some(first) = outermost.next() else { return };
        found.server_name = first.argument(0, "name").and_then(Value::as_str).map(str::to_owned);
        match first.keywords.get("instructions").map(Value::as_str) {
            Some(None) => {
                let cause = "the server's instructions are computed".to_owned();
                found.reading.gaps.push(Gap { at: at(first), cause, hides_tools: false });
            }
            known => found.catalogue.instructions = known.flatten().map(str::to_owned),
        }
        for other in outermost {
            found.reading.gaps.push(Gap::hiding_tools(at(other), SECOND_SERVER));
            found.reading.may_be_several_lists = true;
        }
    }

    /// The mounts that lead from `server` to the outermost server, the innermost first.
    fn above(&self, server: Place) -> impl Iterator<Item = &Mount> {
        std::iter::successors(self.mounts.get(&server), |mount| self.mounts.get(&mount.parent))
            .take(MAX_NESTING)
    }
}

pub fn is_server(evaluator: &Evaluator, call: &Call) -> bool {
    match &call.callee {
        Value::Defined(body) => evaluator.class_info(*body).is_server,
        callee => callee.is_from_sdk() && SERVERS.contains(&callee.library_name()),
    }
}

/// The `x` of `x.tool(...)`, if it is known to be a server.
pub fn server_behind(evaluator: &Evaluator, value: &Value) -> Option<Place> {
    match value {
        Value::Call(call) if is_server(evaluator, call) => Some(call.place),
        Value::Call(call) => server_behind(evaluator, &call.callee),
        Value::Attribute(owner, _) => server_behind(evaluator, owner),
        _ => None,
    }
}

fn read_mount(evaluator: &Evaluator, call: &Call) -> Option<(Place, Mount)> {
    let child = call.argument(0, "server")?.as_call().filter(|made| is_server(evaluator, made))?;
    let prefix = match call.argument(1, "namespace").or(call.keywords.get("prefix")) {
        None => String::new(),
        Some(given) => {
            given.as_str().filter(|text| (1..=64).contains(&text.len()))?.to_owned() + "_"
        }
    };
    let mount = Mount { parent: server_behind(evaluator, &call.callee)?, prefix };
    call.argument(3, "tool_names").is_none().then_some((child.place, mount))
}
