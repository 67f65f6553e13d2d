//! Edits JSON, with or without comments, through jsonc-parser's concrete syntax tree.

use jsonc_parser::CollectOptions;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObjectProp, CstRootNode};
use serde_json::Value;

use crate::document::{Dialect, Key, Operation, Patch, json};

/// The library drops the blank lines at both ends of an object or list that it adds to. It keeps
/// comments, so this one stands in for them.
const BLANK_LINE: &str = "//\0\n";

/// `text` after patches that [`Patch::reduce`] gave.
pub fn edit(text: &str, steps: &[Patch]) -> Option<String> {
    let is_blank = |line: &str| line.trim().is_empty() && line.ends_with('\n');
    let lines = text.split_inclusive('\n');
    let text: String = lines.map(|line| if is_blank(line) { BLANK_LINE } else { line }).collect();
    let edited = steps.iter().try_fold(text, |text, step| {
        with_inline_member(&text, step).or_else(|| {
            let root = CstRootNode::parse(&text, &json::options(Dialect::JSONC)).ok()?;
            let (key, parents) = step.keys.split_last()?;
            let parent = parents.iter().try_fold(root.object_value_or_set().into(), child)?;
            change(parent, key, &step.operation)?;
            Some(root.to_string())
        })
    });
    Some(edited?.replace(BLANK_LINE, "\n"))
}

/// Adds a member to an object that does not have a line for each, which the library would give it.
/// `None` for any other step.
fn with_inline_member(text: &str, step: &Patch) -> Option<String> {
    let (Operation::Set(value), (Key::Name(name), parents)) =
        (&step.operation, step.keys.split_last()?)
    else {
        return None;
    };
    let parsed = jsonc_parser::parse_to_ast(
        text,
        &CollectOptions::default(),
        &json::options(Dialect::JSONC),
    );
    let root = parsed.ok()?.value?;
    let parent = parents.iter().try_fold(&root, |parent, key| match key {
        Key::Name(name) => parent
            .as_object()?
            .properties
            .iter()
            .rfind(|member| member.name.as_str() == &**name)
            .map(|member| &member.value),
        Key::Index(index) => parent.as_array()?.elements.get(*index),
    });
    let object = parent?.as_object().filter(|object| object.get(name).is_none())?;
    let starts_line = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_laid_out =
        object.properties.iter().map(Ranged::start).chain([object.end() - 1]).all(starts_line);
    let end = object.properties.last().filter(|_| !is_laid_out)?.end();
    Some(format!("{}, {}: {value}{}", &text[..end], Value::from(&**name), &text[end..]))
}

fn change(parent: CstNode, key: &Key, operation: &Operation) -> Option<()> {
    match (operation, key) {
        (Operation::Append(item), _) => _ = child(parent, key)?.as_array()?.append(input(item)),
        (Operation::Insert(item), _) => {
            let inserted = parent.as_array()?.insert(key.index()?, input(item));
            // On one line, the library leaves two spaces after the new comma.
            let after_comma =
                inserted.next_siblings().skip(1).map_while(|node| node.as_whitespace());
            Vec::from_iter(after_comma.skip(1)).into_iter().for_each(|space| space.remove());
        }
        (Operation::Set(value), Key::Name(name)) => match members(&parent, name).pop() {
            Some(member) => member.set_value(input(value)),
            None => _ = parent.as_object()?.append(name, input(value)),
        },
        (Operation::Set(value), Key::Index(_)) => _ = replace(child(parent, key)?, input(value))?,
        (Operation::Remove, Key::Name(name)) => {
            members(&parent, name).into_iter().for_each(CstObjectProp::remove)
        }
        (Operation::Replace { .. } | Operation::RemoveStrayCommas, _) => return None,
        (Operation::Remove, Key::Index(_)) => child(parent, key)?.remove(),
        (Operation::Rename(new_name), _) => {
            for member in members(&parent, key.name()?) {
                let quoted = Value::from(new_name.as_str()).to_string();
                member.name()?.as_string_lit()?.set_raw_value(quoted);
            }
        }
    }
    Some(())
}

/// The members of that name. If there are several, a harness reads the last.
fn members(object: &CstNode, name: &str) -> Vec<CstObjectProp> {
    let all = object.as_object().into_iter().flat_map(|object| object.properties());
    all.filter(|member| member.decoded_name().as_deref() == Some(name)).collect()
}

fn child(parent: CstNode, key: &Key) -> Option<CstNode> {
    match key {
        Key::Name(name) => members(&parent, name).pop()?.value(),
        Key::Index(index) => parent.as_array()?.elements().into_iter().nth(*index),
    }
}

/// The library has this method on each kind of value, but not on their common type.
fn replace(item: CstNode, value: CstInputValue) -> Option<CstNode> {
    use jsonc_parser::cst::{CstContainerNode as Container, CstLeafNode as Leaf};
    match item {
        CstNode::Container(Container::Object(object)) => object.replace_with(value),
        CstNode::Container(Container::Array(list)) => list.replace_with(value),
        CstNode::Leaf(Leaf::StringLit(text)) => text.replace_with(value),
        CstNode::Leaf(Leaf::NumberLit(number)) => number.replace_with(value),
        CstNode::Leaf(Leaf::BooleanLit(flag)) => flag.replace_with(value),
        other => other.as_null_keyword()?.replace_with(value),
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(key, member)| (key.clone(), input(member))).collect(),
        ),
    }
}
