//! Repeats the change between two versions of a file on a third, key by key. A write needs that when
//! the harness has saved the file meanwhile, and so does taking a write back later.

use std::path::Path;

use serde_json::{Map, Value};

use super::apply;
use crate::document::{Diagnostic, Document, FileFormat, Key, Location, Operation, Patch};

/// `present` with the differences from `old` to `new`. It fails if a key that differs has a third
/// value in `present`. A file that does not exist is given as no bytes.
pub fn carry_over(
    file: &Path,
    old: &[u8],
    new: &[u8],
    present: &[u8],
) -> Result<Vec<u8>, Diagnostic> {
    let values = |bytes: &[u8]| {
        let document = Document::parse(file, bytes, FileFormat::of(file).syntax());
        document.fault.map_or_else(|| Ok(document.root.to_json()), Err)
    };
    let refusal = |cause: String| {
        Diagnostic::malformed(&Location::file(file), cause, "Make the change by hand")
    };
    let [old, new] = match [old, new].map(values) {
        [Ok(old), Ok(new)] if old != new => [old, new],
        _ => return Err(refusal("a change to its syntax, which belongs to no key".into())),
    };
    let mut differences = Differences { file, patches: Vec::new() };
    let versions = Versions { old: Some(&old), new: Some(&new), present: Some(&values(present)?) };
    differences
        .find(&[], versions)
        .map_err(|keys| refusal(format!("a newer value of `{}`", Key::dotted(&keys))))?;
    apply(file, present, &differences.patches)
}

/// One value in the three versions.
#[derive(Clone, Copy)]
struct Versions<'v> {
    old: Option<&'v Value>,
    new: Option<&'v Value>,
    present: Option<&'v Value>,
}

struct Differences<'f> {
    file: &'f Path,
    patches: Vec<Patch>,
}

/// The error is the key path of a conflict.
type Found = Result<(), Vec<Key>>;

impl Differences<'_> {
    fn find(&mut self, keys: &[Key], Versions { old, new, present }: Versions) -> Found {
        let both = |is_kind: fn(&Value) -> bool| old.is_none_or(is_kind) && new.is_none_or(is_kind);
        match (new, present) {
            _ if old == new || present == new => {}
            (None, _) if present == old => self.add(keys, Operation::Remove),
            (_, Some(Value::Object(members))) if both(Value::is_object) => {
                let none = Map::new();
                let [old, new] =
                    [old, new].map(|value| value.and_then(Value::as_object).unwrap_or(&none));
                return self.in_table(keys, old, new, members);
            }
            (_, Some(Value::Array(items))) if both(Value::is_array) => {
                let [old, new] = [old, new]
                    .map(|value| value.and_then(Value::as_array).map_or(&[][..], Vec::as_slice));
                return self.in_list(keys, old, new, items);
            }
            (Some(value), _) if present == old => self.add(keys, Operation::Set(value.clone())),
            _ => return Err(keys.to_vec()),
        }
        Ok(())
    }

    fn in_table(
        &mut self,
        keys: &[Key],
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        present: &Map<String, Value>,
    ) -> Found {
        let below = |name: &str| [keys, &[name.into()]].concat();
        let mut added: Vec<(&String, &Value)> =
            new.iter().filter(|(name, _)| !old.contains_key(*name)).collect();
        for (name, value) in old {
            let is_renamed = |(other, moved): &(&String, &Value)| {
                *moved == value
                    && !new.contains_key(name)
                    && present.contains_key(name)
                    && !present.contains_key(*other)
            };
            match added.iter().position(is_renamed) {
                Some(index) => {
                    self.add(&below(name), Operation::Rename(added.remove(index).0.clone()))
                }
                None => self.find(
                    &below(name),
                    Versions { old: Some(value), new: new.get(name), present: present.get(name) },
                )?,
            }
        }
        added.into_iter().try_for_each(|(name, value)| {
            self.find(
                &below(name),
                Versions { old: None, new: Some(value), present: present.get(name) },
            )
        })
    }

    /// Items that were added or removed at the end are found by their value, as in a list of rules.
    /// Any other change needs the list as it was.
    fn in_list(&mut self, keys: &[Key], old: &[Value], new: &[Value], present: &[Value]) -> Found {
        if let Some(added) = new.strip_prefix(old) {
            // The change may repeat an item on purpose, since the last rule of a list wins.
            let missing = added.iter().filter(|item| old.contains(item) || !present.contains(item));
            self.add(keys, Operation::Set(present.iter().chain(missing).cloned().collect()));
        } else if let Some(removed) = old.strip_prefix(new) {
            let mut left = present.to_vec();
            for item in removed.iter().rev() {
                let Some(index) = left.iter().rposition(|other| other == item) else { continue };
                left.remove(index);
                self.add(&[keys, &[index.into()]].concat(), Operation::Remove);
            }
        } else if present == old {
            self.add(keys, Operation::Set(new.into()));
        } else {
            return Err(keys.to_vec());
        }
        Ok(())
    }

    fn add(&mut self, keys: &[Key], operation: Operation) {
        self.patches.push(Patch { file: self.file.to_owned(), keys: keys.to_vec(), operation });
    }
}
