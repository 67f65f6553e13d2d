//! The scopes of all files, what each name in them is bound to, and where tools may be registered.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use harnesses::document::Location;
use indexmap::IndexMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, ExprCall, ExprContext, Stmt, StmtClassDef, StmtFunctionDef, StmtImport, StmtImportFrom,
};

use super::files::File;
use crate::base::word_list::WordList;

const REGISTRARS: [&str; 5] = ["tool", "add_tool", "Tool", "FunctionTool", "from_function"];
/// Methods that make a server from something else.
pub const GENERATORS: [&str; 4] = ["from_openapi", "from_fastapi", "as_proxy", "create_proxy"];
/// Methods that change a server's list.
pub static LIST_CHANGERS: WordList = WordList::new(
    "mount import_server remove_tool add_tool_transformation add_provider add_transform",
);
/// Methods that change a list or a dict in place.
const MUTATORS: [&str; 7] = ["append", "extend", "insert", "update", "setdefault", "pop", "remove"];

pub type ScopeId = usize;

#[derive(Default)]
pub struct Program<'a> {
    pub scopes: Vec<Scope<'a>>,
    /// The scope of each module, by [`File::module`]. A folder without `__init__.py` has none.
    pub modules: HashMap<&'a Path, Option<ScopeId>>,
    pub sites: Vec<Site<'a>>,
    /// The names whose value a file changes in place, by the file's module.
    pub changed: HashSet<(&'a Path, &'a str)>,
    /// The separate FastMCP package writes schemas differently from the official SDK.
    pub uses_fastmcp: bool,
}

pub struct Scope<'a> {
    pub file: &'a File,
    pub parent: Option<ScopeId>,
    pub owner: Owner<'a>,
    pub names: IndexMap<&'a str, Binding<'a>>,
    pub star_imports: Vec<Import<'a>>,
    pub returns: Vec<&'a Expr>,
}

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Module,
    Function(&'a StmtFunctionDef),
    Class(&'a StmtClassDef),
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Assigned(&'a Expr),
    /// A function or class, by the scope of its body.
    Defined(ScopeId),
    Imported(Import<'a>),
    /// The `self` of a method of this class.
    Instance(ScopeId),
    /// A parameter, a loop's variable, or a name that is bound twice.
    Varying,
}

#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// The number of leading dots.
    pub level: usize,
    pub module: &'a str,
    pub member: Option<&'a str>,
}

/// A position in the sources. The place of the call that makes a server identifies the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub scope: ScopeId,
    pub offset: usize,
}

/// A decorator or a call that may make a server or register a tool.
pub struct Site<'a> {
    pub place: Place,
    pub is_conditional: bool,
    pub kind: SiteKind<'a>,
}

pub enum SiteKind<'a> {
    Decorator { decorator: &'a Expr, function: ScopeId },
    Call(&'a ExprCall),
}

impl<'a> Program<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let mut program = Self::default();
        for file in files {
            for folder in file.folder.ancestors() {
                program.modules.entry(folder).or_default();
            }
            let scope = program.open(file, None, Owner::Module);
            program.modules.insert(&file.module, Some(scope));
            Indexer { program: &mut program, file, scope, conditions: 0 }
                .visit_body(&file.tree.body);
        }
        program
    }

    pub fn locate(&self, Place { scope, offset }: Place) -> Location {
        self.scopes[scope].file.lines.locate(offset)
    }

    /// The names that are bound to a string, with it.
    pub fn constants(&self) -> impl Iterator<Item = (&str, &str)> {
        let bindings = self.scopes.iter().flat_map(|scope| &scope.names);
        bindings.filter_map(|(name, binding)| match binding {
            Binding::Assigned(Expr::StringLiteral(text)) => Some((*name, text.value.to_str())),
            _ => None,
        })
    }

    fn open(&mut self, file: &'a File, parent: Option<ScopeId>, owner: Owner<'a>) -> ScopeId {
        let (names, star_imports, returns) = Default::default();
        self.scopes.push(Scope { file, parent, owner, names, star_imports, returns });
        self.scopes.len() - 1
    }
}

struct Indexer<'p, 'a> {
    program: &'p mut Program<'a>,
    file: &'a File,
    scope: ScopeId,
    /// How many `if` statements are open.
    conditions: usize,
}

impl<'a> Indexer<'_, 'a> {
    fn bind(&mut self, name: &'a str, binding: Binding<'a>) {
        let rebind = |first: &mut Binding<'a>| {
            // Of two imports of one name the first is kept, since the second is usually a fallback.
            if !matches!((*first, binding), (Binding::Imported(_), Binding::Imported(_))) {
                *first = Binding::Varying;
            }
        };
        self.program.scopes[self.scope].names.entry(name).and_modify(rebind).or_insert(binding);
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        match target {
            Expr::Name(name) => self.bind(name.id.as_str(), Binding::Assigned(value)),
            other => self.visit_expr(other),
        }
    }

    fn mark_changed(&mut self, target: &'a Expr) {
        match target {
            Expr::Name(name) => self.mark_name_changed(name.id.as_str()),
            Expr::Subscript(item) => self.mark_changed(&item.value),
            _ => {}
        }
    }

    fn mark_name_changed(&mut self, name: &'a str) {
        self.program.changed.insert((self.file.module.as_path(), name));
    }

    fn site(&mut self, offset: usize, kind: SiteKind<'a>) {
        let place = Place { scope: self.scope, offset };
        self.program.sites.push(Site { place, is_conditional: self.conditions > 0, kind });
    }

    fn define(&mut self, name: &'a str, owner: Owner<'a>) -> ScopeId {
        let body = self.program.open(self.file, Some(self.scope), owner);
        self.bind(name, Binding::Defined(body));
        body
    }

    fn enter(&mut self, scope: ScopeId, body: &'a [Stmt]) {
        let outer = std::mem::replace(&mut self.scope, scope);
        self.visit_body(body);
        self.scope = outer;
    }

    fn function(&mut self, def: &'a StmtFunctionDef) {
        let function = self.define(def.name.as_str(), Owner::Function(def));
        for decorator in def.decorator_list.iter() {
            let kind = SiteKind::Decorator { decorator: &decorator.expression, function };
            self.site(def.name.range.start().to_usize(), kind);
        }
        let is_method = matches!(self.program.scopes[self.scope].owner, Owner::Class(_));
        for parameter in def.parameters.iter() {
            let name = parameter.name().as_str();
            let is_self = is_method && name == "self";
            let binding = if is_self { Binding::Instance(self.scope) } else { Binding::Varying };
            self.program.scopes[function].names.insert(name, binding);
        }
        self.enter(function, &def.body);
    }

    fn import(&mut self, statement: &'a StmtImport) {
        for alias in &statement.names {
            let whole = alias.name.as_str();
            let top = whole.split('.').next().unwrap_or(whole);
            let (name, module) =
                alias.asname.as_ref().map_or((top, top), |name| (name.as_str(), whole));
            self.program.uses_fastmcp |= top == "fastmcp";
            self.bind(name, Binding::Imported(Import { level: 0, module, member: None }));
        }
    }

    fn import_from(&mut self, statement: &'a StmtImportFrom) {
        let module = statement.module.as_ref().map_or("", |module| module.as_str());
        let whole = Import { level: statement.level as usize, module, member: None };
        self.program.uses_fastmcp |= module.split('.').next() == Some("fastmcp");
        for alias in &statement.names {
            match alias.name.as_str() {
                "*" => self.program.scopes[self.scope].star_imports.push(whole),
                member => {
                    let name = alias.asname.as_ref().map_or(member, |name| name.as_str());
                    self.bind(name, Binding::Imported(Import { member: Some(member), ..whole }));
                }
            }
        }
    }
}

impl<'a> Visitor<'a> for Indexer<'_, 'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(def) => self.function(def),
            Stmt::ClassDef(def) => {
                let body = self.define(def.name.as_str(), Owner::Class(def));
                self.enter(body, &def.body);
            }
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => {
                assign.targets.iter().for_each(|target| self.assign(target, &assign.value));
                self.visit_expr(&assign.value);
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = assign.value.as_deref() {
                    self.assign(&assign.target, value);
                    self.visit_expr(value);
                }
            }
            Stmt::TypeAlias(alias) => self.assign(&alias.name, &alias.value),
            Stmt::Global(global) => {
                global.names.iter().for_each(|name| self.mark_name_changed(name.as_str()));
            }
            Stmt::Return(result) => {
                self.program.scopes[self.scope].returns.extend(result.value.as_deref());
                visitor::walk_stmt(self, statement);
            }
            Stmt::If(_) => {
                self.conditions += 1;
                visitor::walk_stmt(self, statement);
                self.conditions -= 1;
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store => {
                self.bind(name.id.as_str(), Binding::Varying);
            }
            Expr::Subscript(item) if item.ctx != ExprContext::Load => {
                self.mark_changed(&item.value)
            }
            Expr::Call(call) if may_register(call) => {
                self.site(call.range_start.to_usize(), SiteKind::Call(call));
                // The inner call of `x.tool()(f)` is no site of its own.
                return self.visit_arguments(&call.arguments);
            }
            Expr::Call(call) => {
                if let Expr::Attribute(method) = &*call.func
                    && MUTATORS.contains(&method.attr.as_str())
                {
                    self.mark_changed(&method.value);
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

/// Whether a call may make a server or change its tools, and so is worth evaluating.
fn may_register(call: &ExprCall) -> bool {
    let name = match &*call.func {
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(attribute) => attribute.attr.as_str(),
        Expr::Call(inner) => {
            return inner
                .func
                .as_attribute_expr()
                .is_some_and(|method| method.attr.as_str() == "tool");
        }
        _ => return false,
    };
    REGISTRARS.contains(&name)
        || GENERATORS.contains(&name)
        || LIST_CHANGERS.contains(name)
        || ["Tool", "MCP", "Server"].iter().any(|ending| name.ends_with(ending))
        || call.arguments.find_keyword("inputSchema").is_some()
}
