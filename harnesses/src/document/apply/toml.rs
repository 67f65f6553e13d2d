//! Edits TOML through toml_edit, which calls the space and comments around a key or value "decor".

use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::document::{Key, Operation, Patch};

/// `text` after patches that [`Patch::reduce`] gave.
pub fn edit(text: &str, steps: &[Patch]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for step in steps {
        let (key, parents) = step.keys.split_last()?;
        change(parents.iter().try_fold(document.as_item_mut(), child)?, key, &step.operation)?;
    }
    Some(document.to_string())
}

fn child<'d>(parent: &'d mut Item, key: &Key) -> Option<&'d mut Item> {
    match key {
        Key::Name(name) => parent.as_table_like_mut()?.get_mut(name),
        Key::Index(index) => parent.get_mut(*index),
    }
}

fn change(parent: &mut Item, key: &Key, operation: &Operation) -> Option<()> {
    match (operation, key) {
        (Operation::Set(json), _) => match child(parent, key).and_then(Item::as_value_mut) {
            Some(present) => {
                let decor = present.decor().clone();
                *present = inline(json)?;
                *present.decor_mut() = decor;
            }
            None => insert(parent, key.name()?, json)?,
        },
        (Operation::Append(json), _) => match child(parent, key)? {
            Item::ArrayOfTables(tables) => tables.push(with_headers(json)?.into_table().ok()?),
            list => append(list.as_array_mut()?, inline(json)?),
        },
        (Operation::Insert(json), _) => {
            insert_item(parent.as_array_mut()?, key.index()?, inline(json)?)?
        }
        (Operation::Rename(name), _) => rename(parent.as_table_like_mut()?, key.name()?, name)?,
        (Operation::Replace { .. } | Operation::RemoveStrayCommas, _) => return None,
        (Operation::Remove, Key::Index(index)) => match parent {
            Item::ArrayOfTables(tables) => _ = tables.remove(*index),
            list => _ = list.as_array_mut()?.remove(*index),
        },
        (Operation::Remove, Key::Name(name)) => {
            let table = parent.as_table_like_mut()?;
            table.remove(name);
            // A table that only its members' keys name would vanish with the last of them.
            if table.is_empty() {
                table.set_dotted(false);
                parent.as_table_mut().into_iter().for_each(|table| table.set_implicit(false));
            }
        }
    }
    Some(())
}

/// Adds a member that is laid out like the one before it.
fn insert(parent: &mut Item, name: &str, json: &Json) -> Option<()> {
    let is_inline = parent.is_inline_table();
    let table = parent.as_table_like_mut()?;
    let mut item =
        if is_inline || table.is_dotted() { inline(json)?.into() } else { with_headers(json)? };
    let mut key = toml_edit::Key::new(name);
    let last = table.iter_mut().filter(|(_, member)| member.is_value()).last();
    if let (Some((last_key, Item::Value(last))), Item::Value(value)) = (last, &mut item) {
        key.leaf_decor_mut().set_prefix(indentation(last_key.leaf_decor().prefix()));
        if is_inline {
            value.decor_mut().set_suffix(text(last.decor().suffix()));
            last.decor_mut().set_suffix("");
        }
    }
    table.remove(name);
    table.entry_format(&key).or_insert(item);
    Some(())
}

/// Adds an item, on a line of its own if the closing bracket is on one.
fn append(list: &mut Array, item: Value) {
    let mut before_bracket = text(Some(list.trailing())).to_owned();
    let (has_comma, mut indent) = (list.trailing_comma(), String::new());
    if let Some(last) = list.iter_mut().last() {
        indent = indentation(last.decor().prefix()).to_owned();
        if !has_comma {
            before_bracket.insert_str(0, text(last.decor().suffix()));
            last.decor_mut().set_suffix("");
        }
    }
    let (prefix, trailing) = match before_bracket.rfind('\n') {
        Some(at) => (format!("{}\n{indent}", &before_bracket[..at]), &before_bracket[at..]),
        None => (if list.is_empty() { "" } else { " " }.to_owned(), before_bracket.as_str()),
    };
    list.push_formatted(item.decorated(prefix, ""));
    list.set_trailing(trailing);
}

/// Adds an item before the one at `index`, on a line of its own if that one starts a line.
fn insert_item(list: &mut Array, index: usize, item: Value) -> Option<()> {
    let next = list.get_mut(index)?;
    let prefix = text(next.decor().prefix()).to_owned();
    next.decor_mut().set_prefix(prefix.rfind('\n').map_or(" ", |at| &prefix[at..]));
    list.insert_formatted(index, item.decorated(prefix, ""));
    Some(())
}

/// The library cannot rename in place, so the member and those after it are added again, in order.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) -> Option<()> {
    let names = table.iter().map(|(name, _)| name.to_owned()).skip_while(|name| name != old);
    for name in Vec::from_iter(names) {
        let mut key = table.key(&name)?.clone();
        if name == old {
            key = toml_edit::Key::new(new)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone());
        }
        let item = table.remove(&name)?;
        table.entry_format(&key).or_insert(item);
    }
    Some(())
}

fn text(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or_default()
}

fn indentation(prefix: Option<&RawString>) -> &str {
    text(prefix).rsplit('\n').next().unwrap_or_default()
}

/// Writes each object as a `[table]`. One that holds only other tables gets no header of its own.
fn with_headers(json: &Json) -> Option<Item> {
    let Json::Object(members) = json else { return inline(json).map(Item::Value) };
    let mut table = Table::new();
    table.set_implicit(!members.is_empty());
    for (name, member) in members {
        table.insert(name, with_headers(member)?);
    }
    Some(table.into())
}

/// `None` if the value holds a null, which TOML lacks.
fn inline(json: &Json) -> Option<Value> {
    match json {
        Json::Null => None,
        Json::Bool(flag) => Some((*flag).into()),
        Json::Number(number) => {
            number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))
        }
        Json::String(text) => Some(text.into()),
        Json::Array(items) => items.iter().map(inline).collect(),
        Json::Object(members) => {
            members.iter().map(|(name, member)| Some((name, inline(member)?))).collect()
        }
    }
}
