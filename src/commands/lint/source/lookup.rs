//! What a name, an import or an attribute stands for.

use std::path::Path;

use super::eval::Evaluator;
use super::program::{Binding, Import, Owner, Place, ScopeId};
use super::text;
use super::value::{Call, Members, Value, is_library};

impl Evaluator<'_> {
    pub fn name(&self, name: &str, start: ScopeId) -> Value {
        let scopes = &self.program.scopes;
        std::iter::successors(Some(start), |id| scopes[*id].parent)
            .filter(|id| *id == start || !matches!(scopes[*id].owner, Owner::Class(_)))
            .find_map(|id| self.member(id, name))
            .unwrap_or_else(|| Value::Named(self.budget.copied(name)))
    }

    /// What one scope binds to `name`.
    pub fn member(&self, id: ScopeId, name: &str) -> Option<Value> {
        let scope = &self.program.scopes[id];
        let Some(binding) = scope.names.get(name) else {
            return scope.star_imports.iter().take(self.budget.left()).find_map(|import| {
                self.budget.spend(1);
                let Value::Module(path) = self.import(*import, id) else { return None };
                self.module_member(&path, name)
            });
        };
        let is_changed = || self.program.changed.contains(&(scope.file.module.as_path(), name));
        Some(match *binding {
            Binding::Assigned(expr) if !is_changed() => self.eval(expr, id),
            Binding::Defined(body) => Value::Defined(body),
            Binding::Imported(import) => self.import(import, id),
            Binding::Instance(class) => Value::Call(Box::new(Call {
                callee: Value::Defined(class),
                positional: Vec::new(),
                keywords: Members::default(),
                place: Place { scope: class, offset: 0 },
            })),
            Binding::Assigned(_) | Binding::Varying => Value::Unknown,
        })
    }

    fn module_member(&self, module: &Path, name: &str) -> Option<Value> {
        let scope = self.program.modules.get(module).copied().flatten();
        let bound =
            scope.and_then(|scope| self.budget.bounded(|| self.member(scope, name)).flatten());
        let child = module.join(name);
        bound.or_else(|| {
            self.program.modules.contains_key(child.as_path()).then_some(Value::Module(child))
        })
    }

    /// The import path is not known, so every folder above the file is tried, the nearest first.
    fn import(&self, import: Import, scope: ScopeId) -> Value {
        let Import { level, module, member } = import;
        let below = self.budget.copied(module).replace('.', "/");
        let mut folders = self.program.scopes[scope].file.folder.ancestors();
        let roots: Vec<_> = match level {
            0 if is_library(module) => Vec::new(),
            0 => folders.flat_map(|folder| [folder.to_owned(), folder.join("src")]).collect(),
            _ => folders.nth(level - 1).map(Path::to_owned).into_iter().collect(),
        };
        let paths = roots.into_iter().map(|root| root.join(&below));
        let mut known = paths.filter(|path| self.program.modules.contains_key(path.as_path()));
        let found = match member {
            Some(member) => known.find_map(|path| self.module_member(&path, member)),
            None => known.next().map(Value::Module),
        };
        found.unwrap_or_else(|| {
            let member = member.map(|name| format!(".{name}")).unwrap_or_default();
            Value::Named(format!("{}{module}{member}", ".".repeat(level)))
        })
    }

    pub fn attribute(&self, owner: Value, name: &str) -> Value {
        let found = match &owner {
            Value::Named(dotted) if is_library(dotted) => {
                Some(Value::Named(format!("{dotted}.{name}")))
            }
            Value::Module(path) => self.module_member(path, name),
            Value::Defined(body) if name == "__doc__" => self.docstring(*body),
            Value::Defined(body) if self.class(*body).is_some() => self.member(*body, name),
            // A member of an enum stands for its value.
            Value::Scalar(_) if name == "value" => Some(owner.clone()),
            // A subclass that wraps these still registers tools with them.
            Value::Call(_) if ["tool", "add_tool"].contains(&name) => None,
            // An instance keeps its class's methods, but may replace its data.
            Value::Call(call) => match call.callee {
                Value::Defined(body) if self.class(body).is_some() => {
                    self.member(body, name).filter(|member| matches!(member, Value::Defined(_)))
                }
                _ => None,
            },
            _ => None,
        };
        found.unwrap_or_else(|| Value::Attribute(Box::new(owner), self.budget.copied(name)))
    }

    pub fn docstring(&self, body: ScopeId) -> Option<Value> {
        let first = match self.program.scopes[body].owner {
            Owner::Function(def) => def.body.first(),
            Owner::Class(def) => def.body.first(),
            Owner::Module => None,
        };
        let literal = first?.as_expr_stmt()?.value.as_string_literal_expr()?;
        Some(self.text(&text::clean_doc(literal.value.to_str())))
    }
}
