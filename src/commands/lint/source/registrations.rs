//! Finds the servers that the sources make, and the tools that they register.

use ruff_python_ast::Expr;
use serde_json::Value as Json;

use super::eval::Evaluator;
use super::program::{GENERATORS, LIST_CHANGERS, ScopeId, Site, SiteKind};
use super::reading::{Found, Gap, Origin};
use super::servers::{Registered, Servers, is_server, server_behind};
use super::value::{Call, Members, Value};
use super::{definition, unknown};

const COMPUTED_NAME: &str = "a tool's name is computed, so the tool is not graded";
const COMPUTED_LIST: &str = "tools are added, renamed or removed at run time";

pub fn find(evaluator: &Evaluator) -> Found {
    let mut finder = Finder {
        evaluator,
        found: Found::default(),
        tools: Vec::new(),
        servers: Servers::default(),
    };
    for site in &evaluator.program.sites {
        evaluator.budget.refill();
        let earlier_tools = finder.tools.len();
        let registrar = match site.kind {
            SiteKind::Decorator { decorator, function } => {
                let decorator = evaluator.eval(decorator, site.place.scope);
                finder.decorator(&decorator, function, site);
                decorator
            }
            SiteKind::Call(call) => {
                let call = evaluator.call(call, site.place.scope);
                finder.call(&call, site);
                Value::Call(Box::new(call))
            }
        };
        for tool in &mut finder.tools[earlier_tools..] {
            tool.server = server_behind(evaluator, &registrar);
        }
        if evaluator.budget.is_exhausted() {
            finder.gap(site, "the constants here are too large to work out");
        }
    }
    finder.servers.combine(finder.tools, &mut finder.found, evaluator.program);
    finder.found
}

struct Finder<'a> {
    evaluator: &'a Evaluator<'a>,
    found: Found,
    tools: Vec<Registered>,
    servers: Servers,
}

impl Finder<'_> {
    fn decorator(&mut self, decorator: &Value, function: ScopeId, site: &Site) {
        let callee = decorator.as_call().map_or(decorator, |call| &call.callee);
        match server_method(callee) {
            Some("tool") => self.function(&Value::Defined(function), &options(decorator), site),
            Some("list_tools") => self.list_handler(function, site),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call, site: &Site) {
        let callee = &call.callee;
        let function = call.argument(0, "fn").unwrap_or(&Value::Unknown);
        if is_constructor(call) {
            return self.add(definition::of_constructor(self.evaluator, call), site);
        }
        if callee.as_call().is_some_and(|inner| server_method(&inner.callee) == Some("tool")) {
            return self.function(function, &options(callee), site);
        }
        if is_server(self.evaluator, call) {
            return self.server(call, site);
        }
        let is_top_level = self.evaluator.program.scopes[site.place.scope].parent.is_none();
        match server_method(callee) {
            // The call that makes the tool is a site of its own.
            Some("add_tool") if is_tool(function) => {}
            // A decorator that is kept under a name is found where it is used.
            Some("tool") if call.positional.is_empty() && is_top_level => {}
            Some("tool" | "add_tool") => self.function(function, &with_name(call, 1), site),
            Some("mount") if !site.is_conditional && self.servers.mount(self.evaluator, call) => {}
            _ if is_from_function(call) => self.function(function, &with_name(call, 1), site),
            _ if changes_list(self.evaluator, call) => self.gap(site, COMPUTED_LIST),
            _ => {}
        }
    }

    fn function(&mut self, function: &Value, options: &Members, site: &Site) {
        if options.known.get("enabled") != Some(&Value::Scalar(false.into())) {
            self.add(definition::of_function(self.evaluator, function, options), site);
        }
    }

    fn add(&mut self, mut tool: Json, site: &Site) {
        if !tool["name"].is_string() {
            return self.gap(site, COMPUTED_NAME);
        }
        let at = self.evaluator.program.locate(site.place);
        let origin = Origin { at, unknown: unknown::extract(&mut tool) };
        self.tools.push(Registered { definition: tool, origin, server: None });
        self.found.reading.may_be_several_lists |= site.is_conditional;
    }

    /// Reports a gap unless the handler of `tools/list` returns only lists of `Tool(...)` calls.
    fn list_handler(&mut self, function: ScopeId, site: &Site) {
        let evaluator = self.evaluator;
        let is_written_out = |result: &&Expr| {
            let result = evaluator.eval(result, function);
            let wrapped =
                result.call_of("ListToolsResult").and_then(|call| call.keywords.get("tools"));
            matches!(wrapped.unwrap_or(&result), Value::List(tools) if tools.iter().all(is_tool))
        };
        if !evaluator.program.scopes[function].returns.iter().all(is_written_out) {
            self.gap(site, COMPUTED_LIST);
        }
    }

    fn server(&mut self, call: &Call, site: &Site) {
        match call.keywords.known.get("on_list_tools") {
            Some(Value::Defined(function)) => self.list_handler(*function, site),
            Some(_) => self.gap(site, COMPUTED_LIST),
            None => {}
        }
        match call.keywords.known.get("tools") {
            Some(Value::List(tools)) => {
                for function in tools.iter().filter(|tool| !is_tool(tool)) {
                    self.function(function, &Members::default(), site);
                }
            }
            Some(_) => self.gap(site, COMPUTED_LIST),
            None => {}
        }
        self.servers.made.push(call.clone());
    }

    fn gap(&mut self, site: &Site, cause: &str) {
        let at = self.evaluator.program.locate(site.place);
        self.found.reading.gaps.push(Gap::hiding_tools(at, cause));
    }
}

fn is_constructor(call: &Call) -> bool {
    let is_named = ["Tool", "FunctionTool"].contains(&call.callee.library_name());
    call.callee.is_from_sdk() && is_named
        || call.callee.outside_name() == Some("Tool")
            && call.keywords.known.contains_key("inputSchema")
}

fn is_from_function(call: &Call) -> bool {
    call.callee.is_from_sdk()
        && matches!(&call.callee, Value::Named(dotted) if dotted.ends_with("Tool.from_function"))
}

fn is_tool(value: &Value) -> bool {
    value.as_call().is_some_and(|call| is_constructor(call) || is_from_function(call))
}

fn changes_list(evaluator: &Evaluator, call: &Call) -> bool {
    match &call.callee {
        Value::Attribute(owner, method) => {
            LIST_CHANGERS.contains(method)
                && owner.as_call().is_some_and(|made| is_server(evaluator, made))
        }
        callee => callee.is_from_sdk() && GENERATORS.contains(&callee.library_name()),
    }
}

/// The name of a method of what may be a server. Agent frameworks have `tool` methods too.
fn server_method(callee: &Value) -> Option<&str> {
    let Value::Attribute(owner, method) = callee else {
        return callee.is_from_sdk().then(|| callee.library_name());
    };
    let is_foreign = owner.as_call().is_some_and(|maker| match &maker.callee {
        // An override that calls `super().tool(...)` only passes on what its own callers register.
        Value::Named(name) if name == "super" => true,
        Value::Named(dotted) => dotted.ends_with("Agent") || dotted.ends_with("Toolset"),
        _ => false,
    });
    (!is_foreign).then_some(method.as_str())
}

/// The arguments of `x.tool` or `x.tool("name", ...)`.
fn options(decorator: &Value) -> Members {
    decorator.as_call().map(|call| with_name(call, 0)).unwrap_or_default()
}

/// The keyword arguments, and a name that may stand at `position`.
fn with_name(call: &Call, position: usize) -> Members {
    let mut options = call.keywords.clone();
    if let Some(name) = call.positional.get(position) {
        options.known.insert("name".to_owned(), name.clone());
    }
    options
}
