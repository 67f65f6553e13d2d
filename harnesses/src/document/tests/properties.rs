use std::path::Path;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value as Json;

use super::{JSONC, STRICT, parse};
use crate::document::{Node, Operation, Patch, Syntax, apply};
use crate::testing::seeded;

const SECRET: &str = "Qx7Lw2Xn9Rb4";
const TRIVIA: &[&str] = &[" ", "\t", "\n", "\r\n", "\r", "\n\n", "/* é\n\n*/", "// c\n"];

fn value() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        "[a-c\"'\\\\/*#{}\\[\\],: \n\té😀]{0,8}".prop_map(Json::from),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![vec(inner.clone(), 0..4).prop_map(Json::from), object(inner)]
    })
}

fn object(member: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
    btree_map("[a-cé😀 .]{1,4}", member, 0..5).prop_map(|members| members.into_iter().collect())
}

fn file() -> impl Strategy<Value = (Json, String)> {
    (object(value()), 0..3).prop_map(|(json, layout)| {
        let text = match layout {
            0 => json.to_string(),
            1 => format!("{json:#}"),
            _ => format!("{json:#}").replace('\n', "\r\n"),
        };
        (json, text)
    })
}

fn fragment() -> impl Strategy<Value = &'static str> {
    select(vec![
        "{", "}", "[", "]", ",", ":", "=", "\"", "'", "“", "”", "\\", "\\u", "d800", "+", "-", ".",
        "0", "1", "e", "true", "a", "é", " ", "\n", "\r", "\t", "\0", "\u{a0}", "\u{feff}", "//",
        "/*", "*/", "#", "\"a\":", "a=", SECRET,
    ])
}

fn places(node: &Node, found: &mut Vec<(String, u32, u32)>) {
    for (key, member) in node.members() {
        found.push((key.to_owned(), member.at.line, member.at.column));
        places(member, found);
    }
    node.items().for_each(|item| places(item, found));
}

/// Every key stands where its node says.
fn assert_placed(root: &Node, text: &str) {
    let mut found = Vec::new();
    places(root, &mut found);
    for (key, line, column) in found {
        let line = text.split('\n').nth(line as usize - 1).unwrap();
        let rest: String = line.chars().skip(column as usize - 1).collect();
        assert!(rest.starts_with(&format!("\"{key}\"")), "{key} is not at {rest}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sound_json_reads_back_with_its_places((json, text) in file()) {
        let document = parse(&text, STRICT);
        prop_assert_eq!(document.accepted().map(Node::to_json), Some(json));
        assert_placed(&document.root, &text);
    }

    #[test]
    fn the_second_reading_loses_nothing_of_what_is_sound((json, text) in file()) {
        let text = format!("# note\n{text},");
        let document = parse(&text, STRICT);
        prop_assert!(document.fault.is_some());
        prop_assert_eq!(document.root.to_json(), json);
        assert_placed(&document.root, &text);
    }

    #[test]
    fn the_strict_dialect_takes_what_a_json_parser_takes(
        (_, mut text) in file(), at in any::<Index>(), added in vec(fragment(), 1..3),
    ) {
        text.insert_str(text.floor_char_boundary(at.index(text.len() + 1)), &added.concat());
        // JavaScript takes half a surrogate pair and any exponent; serde_json does not.
        let verdict = serde_json::from_str::<serde::de::IgnoredAny>(&text);
        prop_assert_eq!(parse(&text, STRICT).fault.is_none(), verdict.is_ok(), "{:?}", text);
    }

    #[test]
    fn any_well_formed_file_takes_a_patch(
        (_, mut text) in file(), added in vec((any::<Index>(), select(TRIVIA)), 0..6),
        keys in vec("[a-c]", 1..3), at in any::<Index>(), value in value(), removes in any::<bool>(),
    ) {
        for (at, trivia) in added {
            let gaps: Vec<_> = text.match_indices([',', '{', '[', ']', '}']).collect();
            text.insert_str(at.get(&gaps).0, trivia);
        }
        let document = parse(&text, JSONC);
        let mut path = Vec::from_iter(keys.iter().map(|key| key.as_str().into()));
        if let Some((_, member)) = document.root.members().nth(at.index(5)) {
            path = [&member.at.keys.to_vec(), &path[1..]].concat();
        }
        let operation = if removes { Operation::Remove } else { Operation::Set(value) };
        let patches = [Patch { file: "config".into(), keys: path, operation }];
        let result = apply(Path::new("config"), text.as_bytes(), &patches);
        prop_assert_eq!(result.is_ok(), document.fault.is_none(), "{:?}", text);
    }

    #[test]
    fn any_text_gives_a_table_and_a_fault_that_quotes_nothing(pieces in vec(fragment(), 0..40)) {
        let text = pieces.concat();
        for syntax in [STRICT, JSONC, Syntax::Toml, Syntax::PropertyList] {
            let document = parse(&text, syntax);
            prop_assert!(document.root.as_table().is_some());
            if let Some(fault) = document.fault {
                prop_assert!(!(fault.message + &fault.fix.text).contains(SECRET));
                prop_assert!(fault.at.line as usize <= text.split('\n').count());
            }
        }
    }

    #[test]
    fn any_bytes_give_a_table(bytes in vec(prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0xFE)], 0..40)) {
        for syntax in [STRICT, Syntax::Toml] {
            prop_assert!(parse(&bytes, syntax).root.as_table().is_some());
        }
    }
}
