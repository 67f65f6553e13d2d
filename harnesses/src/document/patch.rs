//! A change to a config file, as data.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Key, Location};

/// One change at one key of one file. [`apply`](super::apply()) carries it out.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub file: PathBuf,
    /// The keys from the file's root down to the value to change.
    pub keys: Vec<Key>,
    pub operation: Operation,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// Replaces the value, or adds it after the last member of its table. A parent that is missing,
    /// or is not a table, becomes a table.
    Set(Value),
    /// Removes the value, if it is there.
    Remove,
    /// Gives a member another name, which must be free. The member keeps its position.
    Rename(String),
    /// Adds an item to the end of a list, unless the list holds it already. A missing list is made.
    Append(Value),
    /// Puts an item at this index of a list, unless it stands there already.
    Insert(Value),
    /// Replaces a part of a string, wherever it stands there. The rest, which may be a secret, is
    /// not in the patch.
    Replace { old: String, new: String },
    /// Removes each comma of a JSON file that stands between no two items. It needs no keys.
    RemoveStrayCommas,
}

impl Patch {
    pub fn at(place: &Location, operation: Operation) -> Self {
        Self { file: place.path.to_path_buf(), keys: place.keys.to_vec(), operation }
    }

    /// Sets the member `key` of the table at `place`.
    pub fn member(place: &Location, key: &str, value: impl Into<Value>) -> Self {
        let (file, keys) = (place.path.to_path_buf(), place.keys.join(key).to_vec());
        Self { file, keys, operation: Operation::Set(value.into()) }
    }

    /// The smallest patches that do to `root` what this one asks for; none if it is done already.
    /// The parent of each exists, and so does whatever is removed, renamed or appended to.
    /// An error is the cause, as a noun phrase.
    pub(super) fn reduce(&self, root: &mut Value) -> Result<Vec<Self>, &'static str> {
        use Operation::{Append, Insert, Remove, RemoveStrayCommas, Rename, Replace, Set};
        let is_name_taken = self.renamed_keys().is_some_and(|keys| find(root, &keys).is_some());
        Ok(match (&self.operation, find(root, &self.keys).map(|present| &*present)) {
            (Remove, None) | (RemoveStrayCommas, _) => Vec::new(),
            (Replace { old, new }, Some(Value::String(text))) => {
                let set = Self { operation: Set(text.replace(old, new).into()), ..self.clone() };
                Vec::from_iter(text.contains(old).then_some(set))
            }
            (Replace { .. }, _) => return Err("a value that is not a string"),
            (Rename(_), None) if is_name_taken => Vec::new(),
            (Rename(_), None) => return Err("a missing key"),
            (Rename(_), Some(_)) if is_name_taken => return Err("a new name that is taken"),
            (Set(value) | Insert(value), Some(present)) if value == present => Vec::new(),
            (Insert(_), None) => return Err("a missing item of a list"),
            // Appending keeps the layout and the comments of the items that are there.
            (Set(Value::Array(items)), Some(Value::Array(present)))
                if items.starts_with(present) =>
            {
                let append = |item: &Value| Self {
                    operation: Append(item.clone()),
                    file: self.file.clone(),
                    keys: self.keys.clone(),
                };
                items[present.len()..].iter().map(append).collect()
            }
            (Append(item), Some(Value::Array(present))) if present.contains(item) => Vec::new(),
            (Append(_), Some(present)) if !present.is_array() => {
                return Err("a value that is not a list");
            }
            (Append(item), None) => vec![self.creating(root, json!([item]))?],
            (Set(value), None) => vec![self.creating(root, value.clone())?],
            (_, Some(_)) => vec![self.clone()],
        })
    }

    /// The path that a rename leads to.
    pub(super) fn renamed_keys(&self) -> Option<Vec<Key>> {
        let Operation::Rename(name) = &self.operation else { return None };
        Some([self.keys.split_last()?.1, &[name.as_str().into()]].concat())
    }

    /// The patch that adds `value`, wrapped in the tables that `root` lacks on the way to it.
    fn creating(&self, root: &mut Value, mut value: Value) -> Result<Self, &'static str> {
        let mut keys = self.keys.clone();
        while let Some((key, parents)) = keys.split_last() {
            let name = key.name().ok_or("a missing item of a list")?;
            if find(root, parents).is_some_and(|parent| parent.is_object()) {
                break;
            }
            value = json!({name: value});
            keys.pop();
            if find(root, &keys).is_some() {
                break;
            }
        }
        Ok(Self { file: self.file.clone(), keys, operation: Operation::Set(value) })
    }

    /// Carries out a reduced patch on plain values. This is what the patch must do to a file.
    pub(super) fn change(&self, root: &mut Value) -> Option<()> {
        let (key, parents) = self.keys.split_last()?;
        match (&self.operation, find(root, parents)?, key) {
            (Operation::Set(value), Value::Object(table), Key::Name(name)) => {
                table.insert(name.to_string(), value.clone());
            }
            (Operation::Set(value), parent, _) => *child(parent, key)? = value.clone(),
            (Operation::Append(item), parent, _) => {
                child(parent, key)?.as_array_mut()?.push(item.clone())
            }
            (Operation::Insert(item), parent, key) => {
                parent.as_array_mut()?.insert(key.index()?, item.clone())
            }
            (Operation::Remove, Value::Array(list), Key::Index(index)) => _ = list.remove(*index),
            (Operation::Remove, parent, _) => _ = parent.as_object_mut()?.shift_remove(key.name()?),
            (Operation::Rename(name), parent, _) => {
                let table = parent.as_object_mut()?;
                let value = table.shift_remove(key.name()?)?;
                table.insert(name.clone(), value);
            }
            (Operation::Replace { .. } | Operation::RemoveStrayCommas, ..) => return None,
        }
        Some(())
    }
}

/// What `patches` make of an empty file. For patches that only set values, that is the JSON merge
/// patch with the same effect.
pub fn merge_patch(patches: &[Patch]) -> Value {
    let mut root = json!({});
    for patch in patches {
        for step in patch.reduce(&mut root).unwrap_or_default() {
            step.change(&mut root);
        }
    }
    root
}

fn find<'v>(root: &'v mut Value, keys: &[Key]) -> Option<&'v mut Value> {
    keys.iter().try_fold(root, child)
}

fn child<'v>(parent: &'v mut Value, key: &Key) -> Option<&'v mut Value> {
    match key {
        Key::Name(name) => parent.get_mut(&**name),
        Key::Index(index) => parent.get_mut(index),
    }
}
