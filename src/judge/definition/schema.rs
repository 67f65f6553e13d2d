//! Walks an input schema through its local `$ref`s. Nothing is fetched, a dangling reference
//! leads nowhere, and each part is entered once, so a recursive schema ends too.

use std::collections::HashSet;

use harnesses::model::offer::pointer;
use percent_encoding::percent_decode_str;
use serde_json::Value;

pub const COMBINATORS: [&str; 3] = ["oneOf", "anyOf", "allOf"];

/// How many alternatives and references are followed from one schema.
const MAX_FORMS: usize = 64;
/// Any number of parameters can share one description, so only its start is read for each.
const MAX_DESCRIPTION: usize = 2048;

pub struct Schema<'a> {
    pub root: &'a Value,
    /// The root and every schema that applies below it, outer ones first.
    pub nodes: Vec<Node<'a>>,
}

pub struct Node<'a> {
    pub value: &'a Value,
    /// How many properties lie on the way here: 1 for a top-level parameter.
    pub depth: usize,
    parent: usize,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Property(&'a str),
    Keyword(&'static str),
    Member(&'static str, usize),
    Reference(&'a str),
}

/// A property at any depth.
pub struct Parameter<'a> {
    pub name: &'a str,
    /// Its index in [`Schema::nodes`].
    pub node: usize,
    pub depth: usize,
    /// Its own description, or else that of another form or of its items. Empty if there is none.
    pub description: &'a str,
    /// See [`Schema::forms`].
    pub forms: Vec<&'a Value>,
}

impl<'a> Schema<'a> {
    pub fn new(root: &'a Value) -> Self {
        let mut nodes = vec![Node { value: root, depth: 0, parent: 0, step: Step::Root }];
        let (mut entered, mut referred_to) = (HashSet::new(), HashSet::new());
        let mut parent = 0;
        while let Some(&Node { value, depth, .. }) = nodes.get(parent) {
            if entered.insert(std::ptr::from_ref(value)) {
                let target = reference(root, value)
                    .filter(|(_, target)| referred_to.insert(std::ptr::from_ref(*target)));
                let target = target.map(|(path, target)| (Step::Reference(path), target));
                nodes.extend(children(value).into_iter().chain(target).map(|(step, value)| {
                    let depth = depth + usize::from(matches!(step, Step::Property(_)));
                    Node { value, depth, parent, step }
                }));
            }
            parent += 1;
        }
        Self { root, nodes }
    }

    pub fn parameters(&self) -> Vec<Parameter<'a>> {
        let parameter = |(node, found): (usize, &Node<'a>)| {
            let Step::Property(name) = found.step else { return None };
            let forms = self.forms(found.value);
            let items = forms.iter().map(|form| &form["items"]);
            let described = forms.iter().copied().chain(items);
            let mut texts = described.filter_map(|form| form["description"].as_str());
            let description = texts.find(|text| !text.trim().is_empty()).unwrap_or_default();
            let description = &description[..description.floor_char_boundary(MAX_DESCRIPTION)];
            Some(Parameter { name, node, depth: found.depth, description, forms })
        };
        self.nodes.iter().enumerate().filter_map(parameter).collect()
    }

    /// The forms of a schema are the schema itself, what it refers to, and its `oneOf`, `anyOf` and
    /// `allOf` members. They all describe the same value.
    pub fn forms(&self, value: &'a Value) -> Vec<&'a Value> {
        let mut forms = vec![value];
        let mut next = 0;
        while let Some(&form) = forms.get(next) {
            let members = COMBINATORS.iter().filter_map(|key| form[key].as_array()).flatten();
            let target = reference(self.root, form).map(|(_, target)| target);
            for other in target.into_iter().chain(members).take(MAX_FORMS - forms.len()) {
                if !forms.iter().any(|known| std::ptr::eq(*known, other)) {
                    forms.push(other);
                }
            }
            next += 1;
        }
        forms
    }

    /// Whether `value` has a `$ref` that dangles or points outside the schema.
    pub fn has_unresolved_reference(&self, value: &Value) -> bool {
        value.get("$ref").is_some() && reference(self.root, value).is_none()
    }

    /// The schema that `node` is an alternative or the target of, or else `node` itself.
    pub fn owner(&self, mut node: usize) -> &'a Value {
        for _ in 0..MAX_FORMS {
            match self.nodes[node].step {
                Step::Member(key, _) if COMBINATORS.contains(&key) => {}
                Step::Reference(_) => {}
                _ => break,
            }
            node = self.nodes[node].parent;
        }
        self.nodes[node].value
    }

    /// The JSON pointer to `node` within the schema.
    pub fn pointer(&self, node: usize) -> String {
        let Node { parent, step, .. } = self.nodes[node];
        match step {
            Step::Root => String::new(),
            Step::Reference(target) => target.to_owned(),
            Step::Property(name) => pointer(&format!("{}/properties", self.pointer(parent)), name),
            Step::Keyword(key) => format!("{}/{key}", self.pointer(parent)),
            Step::Member(key, index) => format!("{}/{key}/{index}", self.pointer(parent)),
        }
    }
}

impl Parameter<'_> {
    pub fn has_type(&self, wanted: &str) -> bool {
        self.forms.iter().any(|form| has_type(form, wanted))
    }

    /// Whether its schema, or that of its items, shows what a value looks like.
    pub fn shows_its_values(&self) -> bool {
        let keywords = ["enum", "const", "properties", "format", "pattern", "examples", "example"];
        let shows = |form: &Value| keywords.iter().any(|keyword| !form[keyword].is_null());
        let mut items = self.forms.iter().map(|form| &form["items"]);
        self.forms.iter().copied().any(shows)
            || items.any(|items| shows(items) || items.get("$ref").is_some())
    }

    pub fn is_constant(&self) -> bool {
        let own = self.forms[0];
        own.get("const").is_some() || own["enum"].as_array().is_some_and(|values| values.len() == 1)
    }

    /// The strings that it, or each of its items, is limited to.
    pub fn choices(&self) -> impl Iterator<Item = &str> {
        let forms = self.forms.iter().flat_map(|form| [*form, &form["items"]]);
        let listed = forms
            .flat_map(|form| form["enum"].as_array().into_iter().flatten().chain([&form["const"]]));
        listed.filter_map(Value::as_str)
    }
}

pub fn has_type(schema: &Value, wanted: &str) -> bool {
    match &schema["type"] {
        Value::Array(types) => types.iter().any(|name| name == wanted),
        single => single == wanted,
    }
}

fn children(value: &Value) -> Vec<(Step<'_>, &Value)> {
    let properties = value["properties"].as_object().into_iter().flatten();
    let mut found: Vec<_> = properties.map(|(name, child)| (Step::Property(name), child)).collect();
    for key in ["items", "prefixItems", "additionalProperties"].into_iter().chain(COMBINATORS) {
        match &value[key] {
            child @ Value::Object(_) => found.push((Step::Keyword(key), child)),
            Value::Array(members) => {
                let steps = (0..).map(|index| Step::Member(key, index));
                found.extend(steps.zip(members));
            }
            _ => {}
        }
    }
    found
}

/// The JSON pointer in the local `$ref` of `value`, and the schema that it points to.
pub fn reference<'a>(root: &'a Value, value: &'a Value) -> Option<(&'a str, &'a Value)> {
    let path = value["$ref"].as_str()?.strip_prefix('#')?;
    Some((path, root.pointer(&percent_decode_str(path).decode_utf8().ok()?)?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn follows_local_references_once_and_ignores_the_rest() {
        let root = json!({
            "properties": {
                "tree": {"$ref": "#/$defs/a%20node"},
                "again": {"anyOf": [{"$ref": "#/$defs/a%20node"}, {"$ref": "#"}]},
                "lost": {"$ref": "#/$defs/missing"},
                "far": {"$ref": "https://example.com/schema.json"},
            },
            "$defs": {"a node": {
                "description": "A node.",
                "properties": {"a/b": {"items": {"$ref": "#/$defs/a%20node"}}},
            }},
        });
        let schema = Schema::new(&root);
        let parameters = schema.parameters();
        let found: Vec<_> = parameters.iter().map(|it| (it.name, it.description)).collect();
        let expected =
            [("tree", "A node."), ("again", "A node."), ("lost", ""), ("far", ""), ("a/b", "")];
        assert_eq!(found, expected);
        assert_eq!(schema.pointer(parameters[4].node), "/$defs/a%20node/properties/a~1b");
    }
}
