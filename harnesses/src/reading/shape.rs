//! A small schema language, enough to tell where a harness's validation of a config fails.

use std::ops::RangeBounds;

use crate::document::{Diagnostic, FileFormat, Node, Value};
use crate::model::diagnostics::SPLIT_COMMAND;

pub type Fields = &'static [(&'static str, Shape)];

pub enum Shape {
    Any,
    Text,
    Flag,
    Number,
    Words(&'static [&'static str]),
    /// Those values of a shape that pass a test, and a noun phrase that describes them.
    Narrowed(&'static Shape, fn(&Node) -> bool, &'static str),
    List(&'static Shape),
    /// Keys that are not listed have the shape `rest`.
    Object {
        required: Fields,
        optional: Fields,
        rest: &'static Shape,
        null_is_absent: bool,
    },
    Either(&'static [Shape]),
}

pub const TEXTS: Shape = Shape::List(&Shape::Text);
pub const TEXT_MAP: Shape = map(&Shape::Text);
pub const ANY_LIST: Shape = Shape::List(&Shape::Any);
pub const ANY_OBJECT: Shape = map(&Shape::Any);

/// The most faults reported for one value. A generated file may hold millions.
const MAX_FAULTS: usize = 100;

pub const fn object(optional: Fields) -> Shape {
    record(&[], optional)
}

pub const fn record(required: Fields, optional: Fields) -> Shape {
    Shape::Object { required, optional, rest: &Shape::Any, null_is_absent: false }
}

pub const fn nullable(optional: Fields) -> Shape {
    Shape::Object { required: &[], optional, rest: &Shape::Any, null_is_absent: true }
}

pub const fn map(rest: &'static Shape) -> Shape {
    Shape::Object { required: &[], optional: &[], rest, null_is_absent: false }
}

/// As in JavaScript, `1.0` is whole.
pub fn is_whole(node: &Node, range: impl RangeBounds<f64>) -> bool {
    node.as_number().is_some_and(|number| number.fract() == 0.0 && range.contains(&number))
}

/// Whether to accept a value for a shape without checking it, as for an unexpanded placeholder.
pub type Exemption = fn(&Shape, &Node) -> bool;

impl Shape {
    /// The first fault. `path` holds the keys that lead to `node`, for the message.
    pub fn fault(&self, path: &[&str], node: &Node) -> Option<Diagnostic> {
        self.faults(path, node).into_iter().next()
    }

    pub fn faults(&self, path: &[&str], node: &Node) -> Vec<Diagnostic> {
        self.faults_unless(|_, _| false, path, node)
    }

    pub fn faults_unless(&self, exempts: Exemption, path: &[&str], node: &Node) -> Vec<Diagnostic> {
        let mut walk = Walk { exempts, path: path.to_vec(), faults: Vec::new() };
        walk.visit(self, node);
        walk.faults
    }

    /// The keys that an object's shape lists.
    pub fn keys(&self) -> Vec<&'static str> {
        let Self::Object { required, optional, .. } = self else { return Vec::new() };
        required.iter().chain(*optional).map(|(key, _)| *key).collect()
    }

    /// Whether the value is of the right type, whatever it says or holds.
    fn takes_type_of(&self, node: &Node) -> bool {
        match self {
            Self::Any => true,
            Self::Text | Self::Words(_) => node.as_str().is_some(),
            Self::Flag => node.as_bool().is_some(),
            Self::Number => node.as_number().is_some(),
            Self::Narrowed(wider, ..) => wider.takes_type_of(node),
            Self::List(_) => node.as_list().is_some(),
            Self::Object { .. } => node.as_table().is_some(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.takes_type_of(node)),
        }
    }

    /// Whether the value itself is right, whatever it holds.
    fn fits(&self, node: &Node, exempts: Exemption) -> bool {
        let fits = match self {
            Self::Words(words) => node.as_str().is_some_and(|word| words.contains(&word)),
            Self::Narrowed(wider, test, _) => wider.fits(node, exempts) && test(node),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.fits(node, exempts)),
            _ => self.takes_type_of(node),
        };
        fits || exempts(self, node)
    }

    /// `object` is what the file's syntax calls one.
    fn describe(&self, object: &str) -> String {
        match self {
            Self::Any => "a value".into(),
            Self::Text => "a string in quotes".into(),
            Self::Flag => "`true` or `false` without quotes".into(),
            Self::Number => "a number without quotes".into(),
            Self::Words([only]) => format!("`\"{only}\"`"),
            Self::Words(words) => format!("one of `\"{}\"`", words.join("\"`, `\"")),
            Self::Narrowed(.., wanted) => (*wanted).into(),
            Self::List(Self::Text) => "a list of strings".into(),
            Self::List(_) => "a list".into(),
            Self::Object { .. } | Self::Either([Self::Object { .. }, ..]) => object.into(),
            Self::Either(shapes) => {
                shapes.iter().map(|shape| shape.describe(object)).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}

struct Walk<'n> {
    exempts: Exemption,
    path: Vec<&'n str>,
    faults: Vec<Diagnostic>,
}

impl<'n> Walk<'n> {
    fn visit(&mut self, shape: &Shape, node: &'n Node) {
        match shape {
            _ if self.faults.len() >= MAX_FAULTS || (self.exempts)(shape, node) => {}
            _ if !shape.fits(node, self.exempts) => self.faults.push(self.mismatch(shape, node)),
            Shape::Narrowed(wider, ..) => self.visit(wider, node),
            Shape::List(item) => node.items().for_each(|value| self.visit(item, value)),
            Shape::Object { required, optional, rest, null_is_absent } => {
                for (key, member) in
                    node.members().filter(|(_, member)| !(*null_is_absent && member.is_null()))
                {
                    let listed = required.iter().chain(*optional).find(|(name, _)| *name == key);
                    self.path.push(key);
                    self.visit(listed.map_or(rest, |(_, shape)| shape), member);
                    self.path.pop();
                }
                for (key, shape) in required.iter().filter(|(key, _)| node.get(key).is_none()) {
                    self.faults.push(self.missing(key, shape, node));
                }
            }
            Shape::Either(shapes) => self.visit_each(shapes, node),
            _ => {}
        }
    }

    /// Unless one of the shapes accepts the value, the last that fits gives the faults.
    fn visit_each(&mut self, shapes: &[Shape], node: &'n Node) {
        let (before, exempts) = (self.faults.len(), self.exempts);
        for shape in shapes.iter().filter(|shape| shape.fits(node, exempts)) {
            self.faults.truncate(before);
            self.visit(shape, node);
            if self.faults.len() == before {
                return;
            }
        }
    }

    fn mismatch(&self, shape: &Shape, node: &Node) -> Diagnostic {
        let object = object_in(node);
        let found = match node.value {
            Value::String(_) if shape.takes_type_of(node) => "an unknown word",
            Value::Integer(_) | Value::Float(_) if shape.takes_type_of(node) => {
                "a number out of range"
            }
            Value::Table(_) => object,
            _ => node.kind(),
        };
        let fix = match (shape, self.path.last(), node.as_list()) {
            (Shape::Text, Some(&"command"), Some(_)) => SPLIT_COMMAND.to_owned(),
            _ => format!("Write {}", shape.describe(object)),
        };
        Diagnostic::malformed(&node.at, format!("{found} in `{}`", self.path.join(".")), fix)
    }

    fn missing(&self, key: &str, shape: &Shape, parent: &Node) -> Diagnostic {
        let path = [self.path.as_slice(), &[key]].concat().join(".");
        let fix = format!("Add it, with {}", shape.describe(object_in(parent)));
        Diagnostic::malformed(&parent.at, format!("the missing key `{path}`"), fix)
    }
}

fn object_in(node: &Node) -> &'static str {
    if FileFormat::of(&node.at.path) == FileFormat::Toml { "a table" } else { "an object" }
}
