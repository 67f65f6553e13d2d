//! The servers that the sources make, and which of them are mounted in which.

use std::collections::{HashMap, HashSet};

use super::classes::SERVERS;
use super::eval::Evaluator;
use super::program::Program;
use super::value::{Call, Place, Value};
use super::{Found, Gap};

const MAX_NESTING: usize = 100;

const SECOND_SERVER: &str = "another server is made here, so the tools of all are graded as one \
                             list, without the rules on duplicates";
const NO_OWNER: &str = "this tool's server is not known, so its name may lack a prefix";

#[derive(Default)]
pub struct Servers {
    pub made: Vec<Call>,
    /// By the mounted server.
    mounts: HashMap<Place, Mount>,
    /// For each tool, the server that it is registered with.
    owners: Vec<Option<Place>>,
}

struct Mount {
    parent: Place,
    /// What goes before the names of the mounted server's tools.
    prefix: String,
}

impl Servers {
    /// Notes that the tools not yet seen, of `count` in all, were added by `registrar`.
    pub fn own_tools_up_to(&mut self, count: usize, evaluator: &Evaluator, registrar: &Value) {
        self.owners.resize_with(count, || server_behind(evaluator, registrar));
    }

    /// Notes `parent.mount(child, namespace)`, and tells whether all of it was understood.
    pub fn mount(&mut self, evaluator: &Evaluator, call: &Call) -> bool {
        let Some((child, mount)) = read_mount(evaluator, call) else { return false };
        let above: Vec<Place> = self.above(mount.parent).map(|it| it.parent).collect();
        let is_loop = child == mount.parent || above.contains(&child) || above.len() == MAX_NESTING;
        let is_simple = !is_loop && !self.mounts.contains_key(&child);
        if is_simple {
            self.mounts.insert(child, mount);
        }
        is_simple
    }

    /// Names the tools as the outermost server lists them, and takes its name and instructions.
    pub fn combine(&self, found: &mut Found, program: &Program) {
        if !self.mounts.is_empty() {
            self.add_prefixes(found);
        }
        let at = |server: &Call| program.locate(server.place.0, server.place.1);
        let mut outermost = self.made.iter().filter(|it| !self.mounts.contains_key(&it.place));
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
            found.reading.may_be_apart = true;
        }
    }

    fn add_prefixes(&self, Found { catalogue, reading, .. }: &mut Found) {
        let made: HashSet<Place> = self.made.iter().map(|server| server.place).collect();
        let tools = catalogue.tools.iter_mut().zip(&reading.origins);
        for ((tool, origin), owner) in tools.zip(&self.owners) {
            let Some(owner) = owner.filter(|it| made.contains(it)) else {
                reading.gaps.push(Gap::hiding_tools(origin.at.clone(), NO_OWNER));
                reading.may_be_apart = true;
                continue;
            };
            let name = tool["name"].as_str().unwrap_or_default().to_owned();
            tool["name"] =
                self.above(owner).fold(name, |name, it| it.prefix.clone() + &name).into();
        }
    }

    /// From the inside out.
    fn above(&self, server: Place) -> impl Iterator<Item = &Mount> {
        std::iter::successors(self.mounts.get(&server), |mount| self.mounts.get(&mount.parent))
            .take(MAX_NESTING)
    }
}

pub fn is_server(evaluator: &Evaluator, call: &Call) -> bool {
    match &call.callee {
        Value::Defined(body) => evaluator.shape(*body).is_server,
        callee => callee.is_from_sdk() && SERVERS.contains(&callee.library_name()),
    }
}

/// The `x` of `x.tool(...)`, if it is known to be a server.
fn server_behind(evaluator: &Evaluator, value: &Value) -> Option<Place> {
    match value {
        Value::Call(call) if is_server(evaluator, call) => Some(call.place),
        Value::Call(call) => server_behind(evaluator, &call.callee),
        Value::Attribute(owner, _) => server_behind(evaluator, owner),
        _ => None,
    }
}

fn read_mount(evaluator: &Evaluator, call: &Call) -> Option<(Place, Mount)> {
    let child = call.argument(0, "server")?.as_call().filter(|it| is_server(evaluator, it))?;
    let prefix = match call.argument(1, "namespace").or(call.keywords.get("prefix")) {
        None => String::new(),
        Some(given) => given.as_str().filter(|it| (1..=64).contains(&it.len()))?.to_owned() + "_",
    };
    let mount = Mount { parent: server_behind(evaluator, &call.callee)?, prefix };
    call.argument(3, "tool_names").is_none().then_some((child.place, mount))
}
