//! The classes that can be a parameter's type: enums, pydantic models, dataclasses and typed dicts.

use indexmap::IndexMap;
use ruff_python_ast::{Expr, Stmt, StmtClassDef};

use super::eval::Evaluator;
use super::program::{Binding, Owner, ScopeId};
use super::value::Value;

pub const SERVERS: [&str; 3] = ["FastMCP", "MCPServer", "Server"];

/// A function's parameter or a model's field.
pub struct Field {
    pub name: String,
    pub hint: Option<Value>,
    pub default: Option<Value>,
    /// Where a hint that is written as a string is looked up.
    pub scope: ScopeId,
    /// False in a `TypedDict` with `total=False`.
    pub is_total: bool,
}

/// What a class and its bases add up to.
#[derive(Default)]
pub struct ClassInfo {
    pub fields: IndexMap<String, Field>,
    pub is_enum: bool,
    pub is_model: bool,
    pub is_context: bool,
    pub is_server: bool,
    /// A base class or an alias generator may add or rename fields.
    pub is_open: bool,
}

impl<'a> Evaluator<'a> {
    pub fn class(&self, body: ScopeId) -> Option<&'a StmtClassDef> {
        if let Owner::Class(def) = self.program.scopes[body].owner { Some(def) } else { None }
    }

    pub fn class_info(&self, body: ScopeId) -> ClassInfo {
        let mut info = ClassInfo::default();
        self.inherit(&mut info, &Value::Defined(body));
        info
    }

    pub fn enum_values(&self, body: ScopeId) -> Value {
        let names = self.program.scopes[body].names.iter();
        let members = names.filter(|(name, binding)| {
            !name.starts_with('_') && !matches!(binding, Binding::Defined(_))
        });
        Value::List(members.filter_map(|(name, _)| self.member(body, name)).collect())
    }

    fn inherit(&self, info: &mut ClassInfo, base: &Value) {
        match (base, base.library_name()) {
            (Value::Defined(body), _) => {
                let added = self.budget.bounded(|| self.add_class(info, *body)).flatten();
                info.is_open |= added.is_none();
            }
            (Value::Subscript(generic, _), _) => self.inherit(info, generic),
            (_, name) if SERVERS.contains(&name) => info.is_server = true,
            (_, "BaseModel" | "TypedDict") => info.is_model = true,
            (_, "Enum" | "StrEnum" | "IntEnum") => info.is_enum = true,
            (_, "Context") => info.is_context = true,
            (_, "str" | "int" | "object" | "ABC" | "Generic") => {}
            _ => info.is_open = true,
        }
    }

    fn add_class(&self, info: &mut ClassInfo, body: ScopeId) -> Option<()> {
        let (def, outer) = (self.class(body)?, self.program.scopes[body].parent?);
        self.budget.spend(def.body.len());
        for base in def.bases().iter().rev() {
            self.inherit(info, &self.eval(base, outer));
        }
        info.is_model |= def.decorator_list.iter().any(|decorator| {
            let value = self.eval(&decorator.expression, outer);
            value.library_name() == "dataclass" || value.call_of("dataclass").is_some()
        });
        info.is_open |= match self.member(body, "model_config") {
            Some(Value::Call(config)) => config.keywords.get("alias_generator").is_some(),
            Some(Value::Dict(config)) => config.get("alias_generator").is_some(),
            other => other.is_some(),
        };
        let total = def.arguments.as_ref().and_then(|arguments| arguments.find_keyword("total"));
        let is_total =
            total.is_none_or(|total| self.eval(&total.value, outer) != Value::Scalar(false.into()));
        for statement in def.body.iter() {
            if let Some(field) = self.field(statement, body, is_total) {
                info.fields.insert(field.name.clone(), field);
            }
        }
        Some(())
    }

    fn field(&self, statement: &Stmt, scope: ScopeId, is_total: bool) -> Option<Field> {
        let Stmt::AnnAssign(assign) = statement else { return None };
        let Expr::Name(target) = &*assign.target else { return None };
        let (name, hint) = (target.id.as_str(), self.eval(&assign.annotation, scope));
        let is_class_variable =
            matches!(&hint, Value::Subscript(generic, _) if generic.library_name() == "ClassVar");
        if is_class_variable || name.starts_with('_') || name == "model_config" {
            return None;
        }
        let default = assign.value.as_deref().map(|value| self.eval(value, scope));
        Some(Field { name: name.to_owned(), hint: Some(hint), default, scope, is_total })
    }
}
