//! Files as people save them.

mod json;
mod patches;
mod properties;
mod toml;

use std::path::Path;

use super::{Dialect, Document, Key, Node, Rewritten, Syntax, loose_pairs};

const STRICT: Syntax = Syntax::Json(Dialect::STRICT);
const JSONC: Syntax = Syntax::Json(Dialect::JSONC);

fn parse(bytes: impl AsRef<[u8]>, syntax: Syntax) -> Document {
    Document::parse(Path::new("config"), bytes.as_ref(), syntax)
}

/// The name and line of each member of the table at `key`.
fn servers<'d>(document: &'d Document, key: &str) -> Vec<(&'d str, u32)> {
    let members = document.root.get(key).into_iter().flat_map(Node::members);
    members.map(|(name, node)| (name, node.at.line)).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_rewritten_text_keeps_the_places_of_its_file() {
    let original = "{\"a\": X, \"b\": Y,\n \"c\": 3}";
    let mut rewritten = Rewritten::new(original);
    rewritten.replace(vec![(6..7, "[1,\n\nZ]".into()), (14..15, "Y2".into())]);
    let (z, y) = (rewritten.text().find('Z').unwrap(), rewritten.text().find('Y').unwrap());
    rewritten.replace(vec![(z..z + 1, "true".into()), (y..y + 1, String::new())]);

    let root =
        Document::parse_rewritten(Path::new("config"), &rewritten, STRICT, &Default::default())
            .root;

    assert_eq!(root.to_json(), serde_json::json!({"a": [1, true], "b": 2, "c": 3}));
    let place = |node: &Node| (node.at.line, node.at.column);
    let members: Vec<_> = root.members().map(|(_, node)| place(node)).collect();
    assert_eq!(members, [(1, 2), (1, 10), (2, 2)]);
    assert_eq!(root.get("a").unwrap().items().map(place).collect::<Vec<_>>(), [(1, 7), (1, 7)]);
}

#[test]
fn merging_joins_tables_replaces_the_rest_and_keeps_first_positions() {
    let mut lower = parse(r#"{"a": {"x": 1, "y": [1, 2]}, "b": {"x": 1}}"#, STRICT).root;
    lower.merge(&parse(r#"{"c": 3, "b": 2, "a": {"y": [3]}}"#, STRICT).root);
    assert_eq!(lower.to_json().to_string(), r#"{"a":{"x":1,"y":[3]},"b":2,"c":3}"#);
}

#[test]
fn a_property_list_reads_as_a_tree() {
    let list = "<plist><dict><key>a</key><array><true/><integer>7</integer><string>x</string>\
                </array></dict></plist>";
    let document = parse(list, Syntax::PropertyList);
    assert_eq!(document.accepted().unwrap().to_json(), serde_json::json!({"a": [true, 7, "x"]}));
    assert!(parse(&list[..40], Syntax::PropertyList).fault.unwrap().is_unreadable());
}

#[test]
fn loose_pairs_find_values_in_any_quotes_or_none() {
    let text = "\"A\": \"one\", B = two\n“C”: “three” 'D': 'four' ‘E’: ‘five’";
    let expected = [("A", "one"), ("B", "two"), ("C", "three"), ("D", "four"), ("E", "five")];
    assert_eq!(loose_pairs(text), expected);
}

#[test]
fn a_value_has_its_key_path_and_span_also_in_a_damaged_file() {
    let json = "{\"é\": {\"a\": {\"args\": [1, \"x\"]}}}";
    let toml = "[\"é\".a]\nargs = [1, \"x\"]\n";
    for (text, syntax, member) in [
        (json.to_owned(), STRICT, r#""args": [1, "x"]"#),
        (format!("// lenient\n{json}"), STRICT, r#""args": [1, "x"]"#),
        (format!("```\n{json}"), STRICT, r#""args": [1, "x"]"#),
        (toml.to_owned(), Syntax::Toml, r#"args = [1, "x"]"#),
        (format!("{toml}```"), Syntax::Toml, r#"args = [1, "x"]"#),
    ] {
        let root = parse(&text, syntax).root;
        let spanned = |node: &Node| &text[node.at.span.start as usize..node.at.span.end as usize];
        let list = root.find(&["é", "a", "args"]).unwrap();
        let item = list.items().last().unwrap();
        assert_eq!((spanned(list), spanned(item)), (member, "\"x\""));
        assert_eq!(item.at.keys.to_vec(), ["é".into(), "a".into(), "args".into(), Key::Index(1)]);
    }
}
