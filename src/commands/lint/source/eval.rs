//! Works out constants and type hints. It calls nothing, and gives up within its budget.

use ruff_python_ast::{
    DictItem, Expr, ExprCall, ExprFString, FStringPart, InterpolatedStringElement, UnaryOp,
};
use serde_json::Value as Json;

use super::budget::Budget;
use super::operators::{binary, negated, number, simplified, subscript};
use super::program::{Place, Program, ScopeId};
use super::value::{Call, Members, Value};

pub struct Evaluator<'a> {
    pub program: &'a Program<'a>,
    pub budget: Budget,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self { program, budget: Budget::new() }
    }

    pub fn text(&self, text: &str) -> Value {
        let text = self.budget.copied(text);
        if self.budget.is_exhausted() { Value::Unknown } else { Value::text(text) }
    }

    pub fn eval(&self, expr: &Expr, scope: ScopeId) -> Value {
        self.budget.bounded(|| self.expression(expr, scope)).unwrap_or(Value::Unknown)
    }

    fn expression(&self, expr: &Expr, scope: ScopeId) -> Value {
        let eval = |expr: &Expr| self.eval(expr, scope);
        match expr {
            Expr::StringLiteral(text) => self.text(text.value.to_str()),
            Expr::FString(text) => self.formatted(text, scope).map_or(Value::Unknown, Value::text),
            Expr::NumberLiteral(literal) => number(&literal.value),
            Expr::BooleanLiteral(literal) => Value::Scalar(literal.value.into()),
            Expr::NoneLiteral(_) => Value::Scalar(Json::Null),
            Expr::EllipsisLiteral(_) => Value::Ellipsis,
            Expr::List(list) => Value::List(self.items(&list.elts, scope)),
            Expr::Tuple(tuple) => Value::List(self.items(&tuple.elts, scope)),
            Expr::Dict(dict) => Value::Dict(self.dict(&dict.items, scope)),
            Expr::Name(name) => self.name(name.id.as_str(), scope),
            Expr::Attribute(member) => self.attribute(eval(&member.value), member.attr.as_str()),
            Expr::Subscript(item) => subscript(eval(&item.value), eval(&item.slice)),
            Expr::BinOp(binop) => binary(eval(&binop.left), binop.op, eval(&binop.right)),
            Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => negated(&eval(&unary.operand)),
            Expr::Call(call) => simplified(self.call(call, scope)),
            _ => Value::Unknown,
        }
    }

    pub fn call(&self, call: &ExprCall, scope: ScopeId) -> Call {
        let callee = self.eval(&call.func, scope);
        let mut keywords = Members::default();
        for keyword in call.arguments.keywords.iter() {
            let value = self.eval(&keyword.value, scope);
            match &keyword.arg {
                Some(key) => _ = keywords.known.insert(self.budget.copied(key.as_str()), value),
                None => keywords.spread(value),
            }
        }
        let positional = self.items(&call.arguments.args, scope);
        let place = Place { scope, offset: call.range_start.to_usize() };
        Call { callee, positional, keywords, place }
    }

    fn items(&self, items: &[Expr], scope: ScopeId) -> Vec<Value> {
        let expanded = |item: &Expr| match item {
            Expr::Starred(starred) => match self.eval(&starred.value, scope) {
                Value::List(items) => items,
                _ => vec![Value::Unknown],
            },
            item => vec![self.eval(item, scope)],
        };
        if items.len() > self.budget.left() {
            return vec![Value::Unknown];
        }
        items.iter().flat_map(expanded).collect()
    }

    fn dict(&self, items: &[DictItem], scope: ScopeId) -> Members {
        let mut members =
            Members { is_open: items.len() > self.budget.left(), ..Members::default() };
        for item in items.iter().take(self.budget.left()) {
            let value = self.eval(&item.value, scope);
            match item.key.as_ref().map(|key| self.eval(key, scope)) {
                Some(Value::Scalar(Json::String(key))) => _ = members.known.insert(key, value),
                Some(_) => members.is_open = true,
                None => members.spread(value),
            }
        }
        members
    }

    fn formatted(&self, literal: &ExprFString, scope: ScopeId) -> Option<String> {
        let piece = |element: &InterpolatedStringElement| match element {
            InterpolatedStringElement::Literal(literal) => self.text(&literal.value).interpolated(),
            InterpolatedStringElement::Interpolation(field) => {
                let is_plain = field.format_spec.is_none()
                    && field.debug_text.is_none()
                    && field.conversion.to_char().is_none();
                self.eval(&field.expression, scope).interpolated().filter(|_| is_plain)
            }
        };
        let part = |part: &FStringPart| -> Option<String> {
            match part {
                FStringPart::Literal(literal) => self.text(&literal.value).interpolated(),
                FStringPart::FString(string) => string.elements.iter().map(&piece).collect(),
            }
        };
        literal.value.iter().map(part).collect()
    }
}
