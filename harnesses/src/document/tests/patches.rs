use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::parse;
use crate::document::Operation::{self, Append, Insert, Remove, Rename, Set};
use crate::document::{FileFormat, Key, Patch, apply, carry_over};
use crate::testing::seeded;

const JSON: &str = "config.json";
const TOML: &str = "config.toml";

/// `keys` are parted by dots, and a number among them is an index.
fn patched(
    file: &str,
    bytes: impl AsRef<[u8]>,
    keys: &str,
    operation: Operation,
) -> Option<Vec<u8>> {
    let keys = keys.split('.').map(|key| key.parse().map_or(key.into(), Key::Index)).collect();
    apply(Path::new(file), bytes.as_ref(), &[Patch { file: file.into(), keys, operation }]).ok()
}

#[derive(Clone, Debug)]
struct Layout {
    indent: &'static str,
    line_end: &'static str,
    start: &'static str,
    has_final_newline: bool,
    /// The line before each member: a comment, a blank line, or none.
    above: Vec<&'static str>,
}

#[derive(Clone)]
struct Member {
    name: String,
    items: Vec<i64>,
    above: &'static str,
    comment: &'static str,
}

prop_compose! {
    fn layout()(
        indent in select(vec!["\t", "  ", "    "]),
        line_end in select(vec!["\n", "\r\n"]),
        start in select(vec!["", "\u{feff}", "# é\n", "\u{feff}# é\n\n"]),
        has_final_newline in any::<bool>(),
        above in vec(select(vec!["", "\n", "# \"k0\" = [\n"]), 2..6),
    ) -> Layout {
        Layout { indent, line_end, start, has_final_newline, above }
    }
}

impl Layout {
    /// A file whose table `t` holds `members`, between two oddly written tables. It is written
    /// without the code under test. `end` is what stands between the members and the table's end.
    fn write(&self, file: &str, members: &[Member], end: &str) -> String {
        let (indent, mut body) = (self.indent, String::new());
        for (index, Member { name, items, above, comment }) in members.iter().enumerate() {
            let comma = if index + 1 < members.len() { "," } else { "" };
            body += &match file {
                TOML => format!("{above}{indent}{name} = {items:?}{comment}\n"),
                _ => format!("{above}{indent}{indent}\"{name}\": {items:?}{comma}{comment}\n"),
            };
        }
        let start = self.start;
        let text = match file {
            TOML => format!("{start}[ a ]\nx\t=0x1_0\n[t]\n{body}{end}[\"a\" . b]\ny='\\' # z"),
            _ => format!("{start}{{\n{indent}\"a\" :{{ \"x\":1.0e1 }},\n{indent}\"t\": {{\n{body}{end}{indent}}},\n\"b\":\"\\u00e9\"}}")
                .replace('#', "//"),
        };
        (text + if self.has_final_newline { "\n" } else { "" }).replace('\n', self.line_end)
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_patch_changes_only_the_bytes_of_its_key(
        file in select(vec![JSON, TOML]), layout in layout(), target in any::<Index>(),
        kind in 0..6, comment in select(vec!["", " # why"]), number in 10..99_i64,
    ) {
        let member = |(index, above): (usize, &&'static str)| Member { name: format!("k{index}"), items: vec![1, 2], above, comment };
        let mut members: Vec<Member> = layout.above.iter().enumerate().map(member).collect();
        let before = layout.write(file, &members, "");
        let (index, mut end) = (target.index(members.len()), "");
        let mut keys = format!("t.k{index}");
        let operation = match kind {
            0 => {
                members[index].items = vec![number];
                Set(json!([number]))
            }
            1 => {
                members[index].items[1] = number;
                keys += ".1";
                Set(json!(number))
            }
            2 => {
                members.push(Member { name: "new".into(), items: vec![number], above: "", comment: "" });
                keys = "t.new".into();
                Set(json!([number]))
            }
            3 => {
                members[index].items.push(number);
                Append(json!(number))
            }
            4 => {
                members[index].name = "new".into();
                Rename("new".into())
            }
            _ => {
                // The member's own line goes, and the line above it stays.
                let removed = members.remove(index);
                match members.get_mut(index) {
                    Some(next) => next.above = format!("{}{}", removed.above, next.above).leak(),
                    None => end = removed.above,
                }
                Remove
            }
        };
        let expected = layout.write(file, &members, end);
        let after = patched(file, &before, &keys, operation.clone()).unwrap();
        prop_assert_eq!(str::from_utf8(&after).unwrap(), &expected, "from {:?}", before);
        prop_assert!(parse(&after, FileFormat::of(Path::new(file)).syntax()).fault.is_none());
        prop_assert_eq!(patched(file, &after, &keys, operation), Some(after));
    }
}

#[test]
fn a_patch_follows_the_layout_that_it_finds() {
    let off = || Set(Value::Bool(false));
    let rename = || Rename("b".into());
    let cases = [
        (JSON, "", "a.b", off(), "{\n  \"a\": {\n    \"b\": false\n  }\n}\n"),
        (
            JSON,
            "{\n\n\t\"x\": 1\n\n}",
            "a.b",
            off(),
            "{\n\n\t\"x\": 1,\n\t\"a\": {\n\t\t\"b\": false\n\t}\n\n}",
        ),
        (JSON, r#"{"a": 1, "a": 2}"#, "a", off(), r#"{"a": 1, "a": false}"#),
        (JSON, "{\n  \"a\": \"word\"\n}", "a.b", off(), "{\n  \"a\": {\n    \"b\": false\n  }\n}"),
        (
            JSON,
            r#"{"a": [1 /* c */], "x": "\ud800"}"#,
            "a",
            Set(json!([1, 2])),
            r#"{"a": [1, 2 /* c */], "x": "\ud800"}"#,
        ),
        (JSON, r#"{"a": [1, 2]}"#, "a.1", Remove, r#"{"a": [1]}"#),
        (JSON, r#"{"a": [1, 3]}"#, "a.1", Insert(json!(2)), r#"{"a": [1, 2, 3]}"#),
        (TOML, "a = [1, 3]\n", "a.1", Insert(json!(2)), "a = [1, 2, 3]\n"),
        (
            TOML,
            "a = [\n  1, # c\n  3,\n]\n",
            "a.1",
            Insert(json!(2)),
            "a = [\n  1, # c\n  2,\n  3,\n]\n",
        ),
        (TOML, "", "a.b.c d", Append(json!("x")), "[a.b]\n\"c d\" = [\"x\"]\n"),
        (
            TOML,
            "[a.x]\r\nk = 1\n[z]\r\n",
            "a.y.k",
            off(),
            "[a.x]\r\nk = 1\n\r\n[a.y]\r\nk = false\r\n[z]\r\n",
        ),
        (TOML, "a = { x = 1 } # c", "a.b", off(), "a = { x = 1, b = false } # c"),
        (TOML, "a = [\n\t1, # c\n]\n", "a", Append(json!(2)), "a = [\n\t1, # c\n\t2,\n]\n"),
        (TOML, "a = [\n\t1 # c\n]\n", "a", Append(json!(2)), "a = [\n\t1, # c\n\t2\n]\n"),
        (TOML, "[a]\n[x]\n[a.y] # c\n", "a", rename(), "[b]\n[x]\n[b.y] # c\n"),
        (TOML, "t = { a = 1, z = 2 }\n", "t.a", rename(), "t = { b = 1, z = 2 }\n"),
        (
            TOML,
            "a.x = 1\nb = 2\na.y = 3\n[t]\n",
            "t.k",
            off(),
            "a.x = 1\nb = 2\na.y = 3\n[t]\nk = false\n",
        ),
        (TOML, "# top\n[a.x]\nk = 1\n[a.y]\n", "a.x", Remove, "# top\n[a.y]\n"),
    ];
    let mut wrong = Vec::new();
    for (file, before, keys, operation, expected) in cases {
        let after =
            patched(file, before, keys, operation).map(|bytes| String::from_utf8(bytes).unwrap());
        if after.as_deref() != Some(expected) {
            wrong.push(format!("{before:?} gives {after:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    let latin_1 = patched(JSON, b"{\"x\": \"caf\xE9\", \"a\": true}", "a", off());
    assert_eq!(latin_1.unwrap(), b"{\"x\": \"caf\xE9\", \"a\": false}");
}

#[test]
fn a_patch_that_does_not_fit_is_refused() {
    for (file, text, keys, operation) in [
        (JSON, r#"{"a": 1"#, "a", Remove),
        (JSON, r#"{"a": 1, "b": 2}"#, "a", Rename("b".into())),
        (JSON, r#"{"a": 1}"#, "x", Rename("b".into())),
        (JSON, r#"{"a": 1}"#, "a", Append(json!(2))),
        (JSON, r#"{"a": []}"#, "a.0", Set(json!(2))),
        (TOML, "a = ", "a", Remove),
        (TOML, "a = 1", "a", Set(Value::Null)),
    ] {
        assert_eq!(patched(file, text, keys, operation), None, "{text}");
    }
}

#[test]
fn a_repeated_item_is_carried_over_and_back_as_one() {
    let carried = |old: &str, new: &str, present: &str| {
        let [old, new, present] = [old, new, present].map(str::as_bytes);
        String::from_utf8(carry_over(Path::new(JSON), old, new, present).unwrap()).unwrap()
    };
    let (before, after) = (r#"{"rules": [1, 2]}"#, r#"{"rules": [1, 2, 1]}"#);
    let [saved_before, saved_after] =
        [r#"{"a": 0, "rules": [1, 2]}"#, r#"{"a": 0, "rules": [1, 2, 1]}"#];
    assert_eq!(carried(before, after, saved_before), saved_after);
    assert_eq!(carried(after, before, saved_after), saved_before);
}
