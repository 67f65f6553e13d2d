use serde_json::json;

use super::{JSONC, STRICT, parse, servers, utf16};
use crate::document::MAX_DEPTH;

const SAMPLE: &str = r#"{
  "mcpServers": {
    "notes": {
      "command": "npx",
      "args": ["-y", "notes-mcp"]
    },
    "wiki": {
      "url": "https://wiki.example/mcp"
    }
  }
}
"#;
const SERVERS: [(&str, u32); 2] = [("notes", 3), ("wiki", 7)];

/// What is replaced in the sample, by what, the cause that must be named, and its line.
const DAMAGE: &[(&str, &str, &str, u32)] = &[
    (r#""npx","#, r#""npx", // runner"#, "a comment", 4),
    (r#""npx","#, r#""npx", /* it's "x" { */"#, "a comment", 4),
    (r#""npx","#, r#""npx", # it's"#, "a `#` comment", 4),
    (r#"mcp"]"#, r#"mcp"],"#, "a trailing comma", 5),
    (r#"mcp"]"#, r#"mcp",]"#, "a trailing comma", 5),
    (r#""npx","#, r#""npx""#, "a missing comma", 4),
    ("    },", "    }", "a missing comma", 6),
    (r#""npx","#, r#""npx",,"#, "a stray comma", 4),
    (r#""notes""#, "“notes”", "curly quotes", 3),
    (r#""notes""#, "\"notes”", "curly quotes", 3),
    (r#""npx""#, "\"npx”", "curly quotes", 4),
    (r#""npx""#, "‘npx’", "curly quotes", 4),
    (r#""notes""#, "'notes'", "single quotes", 3),
    (r#""notes""#, "notes", "a key without quotes", 3),
    (r#""npx""#, "npx", "a value without quotes", 4),
    (r#""npx""#, "${RUNNER}", "a value without quotes", 4),
    (r#""npx""#, "True", "a value without quotes", 4),
    (r#""notes":"#, r#""notes""#, "without its colon", 3),
    (r#""command":"#, r#""command" ="#, "without its colon", 4),
    ("npx", r"C:\Users\me\npx.cmd", "Windows path", 4),
    ("-y", r"C:\Users\me\", "Windows path", 5),
    ("-y", r"C:\", "Windows path", 5),
    ("npx", r"D:\tools\uv.exe", "Windows path", 4),
    (r#""npx","#, r#""npx,"#, "not closed on its line", 4),
    ("npx", "n\tx", "a raw tab", 4),
    ("npx", "n\u{1b}x", "a control character", 4),
    (r#" "npx""#, "\u{a0}\"npx\"", "special space", 4),
    (r#" "npx""#, "\u{200b}\"npx\"", "special space", 4),
    ("    },", "    ,", "never closed", 1),
    (r#"mcp"]"#, r#"mcp""#, "never closed", 5),
    (r#"      "command": "npx","#, "<<<<<<< HEAD", "merge conflict", 4),
    (r#"      "command": "npx","#, "      ...", "`...`", 4),
    ("  }\n}\n", "  }\n}\n}\n", "after the outer object", 12),
    ("  }\n}\n", "  }\n}\n{}\n", "after the outer object", 12),
    ("  }\n}\n", "  }\n}\n\0\0\0\0", "zero bytes", 12),
    ("{\n", "```json\n", "code fence", 1),
];

#[test]
fn each_kind_of_damage_is_named_and_costs_no_server() {
    let mut wrong = Vec::new();
    for line_break in ["\n", "\r\n"] {
        for &(old, new, cause, line) in DAMAGE {
            let document = parse(SAMPLE.replacen(old, new, 1).replace('\n', line_break), STRICT);
            let fault = document.fault.as_ref().map(|it| (it.message.as_str(), it.at.line));
            let found = servers(&document, "mcpServers");
            if !fault.is_some_and(|it| it.0.contains(cause) && it.1 == line) || found != SERVERS {
                wrong.push(format!("{new:?} with {line_break:?}: {fault:?}, {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_lenient_harness_gets_the_clean_files_tree() {
    let saved = SAMPLE.replace("mcp\"]", "mcp\",], // it's \"x\" {").replace('\n', "\r\n");
    let document = parse(format!("\u{feff}/* é */{saved}"), JSONC);
    assert_eq!(document.accepted().unwrap().to_json(), parse(SAMPLE, STRICT).root.to_json());
    assert_eq!(servers(&document, "mcpServers"), SERVERS);
}

#[test]
fn an_encoding_is_named_and_read_all_the_same() {
    let marked = format!("\u{feff}{SAMPLE}");
    for (bytes, cause) in [
        (marked.clone().into_bytes(), "a byte order mark"),
        (utf16(&marked, u16::to_le_bytes), "UTF-16"),
        (utf16(&marked, u16::to_be_bytes), "UTF-16"),
    ] {
        let document = parse(bytes, STRICT);
        assert_eq!(servers(&document, "mcpServers"), SERVERS);
        assert!(document.fault.unwrap().message.contains(cause));
    }
}

#[test]
fn a_snippet_without_outer_braces_keeps_its_columns() {
    for (before, line) in [("", 1), ("// from the docs\n", 2)] {
        let document =
            parse(format!(r#"{before}"mcpServers": {{"a": {{"command": "x"}}}},"#), JSONC);
        let at = &document.root.find(&["mcpServers", "a"]).unwrap().at;
        assert_eq!((at.line, at.column), (line, 16));
        assert_eq!(document.fault.unwrap().message, "a snippet without its outer braces");
    }
}

#[test]
fn the_values_of_a_damaged_file_stay_whole_for_the_mask() {
    let text =
        r#"{a: "C:\Users\me\", b: 'it\'s', c: “x y”, d: p-4:ss, e: 0x10, f: "q\"\n", g: [1 "h"]}"#;
    let expected = json!({"a": r"C:\Users\me\", "b": "it's", "c": "x y", "d": "p-4:ss", "e": 16, "f": "q\"\n", "g": [1, "h"]});
    assert_eq!(parse(text.replace(", b:", ",\nb:"), STRICT).root.to_json(), expected);
}

#[test]
fn only_a_file_of_no_bytes_counts_as_empty() {
    assert!(parse("", JSONC).fault.is_none());
    for (text, syntax) in [("", STRICT), (" \n", JSONC), ("// later\n", JSONC)] {
        assert_eq!(parse(text, syntax).fault.unwrap().message, "no content");
    }
}

#[test]
fn a_root_that_is_no_object_is_a_fault() {
    for text in ["[]", "null", "7", "\"x\""] {
        let document = parse(text, STRICT);
        assert!(document.root.as_table().is_some());
        assert!(document.fault.unwrap().message.contains("where the outer object should be"));
    }
}

#[test]
fn a_file_torn_anywhere_is_called_so_and_names_the_servers_before_the_tear() {
    for length in 1..SAMPLE.trim_end().len() {
        let torn = &SAMPLE[..length];
        let document = parse(torn, STRICT);
        let begun = SERVERS.iter().filter(|(name, _)| torn.contains(&format!("\"{name}\":")));
        assert_eq!(servers(&document, "mcpServers"), begun.copied().collect::<Vec<_>>(), "{torn}");
        let cause = document.fault.unwrap().message;
        assert!(cause.contains("never closed"), "{cause}: {torn}");
    }
}

#[test]
fn a_repeated_key_keeps_what_it_hides() {
    let text = "{\"m\": {\n\"a\": 1,\n\"b\": 2,\n\"a\": 3}}";
    for text in [text, &text[..text.len() - 1]] {
        let document = parse(text, STRICT);
        let [repeat] = &document.repeats[..] else { panic!("one repeat") };
        assert_eq!(repeat.path, ["m", "a"]);
        assert_eq!((repeat.lost.at.line, repeat.winner.line), (2, 4));
        assert_eq!(document.root.to_json().to_string(), r#"{"m":{"a":3,"b":2}}"#);
    }
}

#[test]
fn what_javascript_takes_is_no_fault() {
    let latin_1 = b"{\"a\": \"caf\xE9\"}".as_slice();
    let odd =
        r#"{"a": "\ud83d \ud83d\ude00 \\ud83d", "b": 1e999, "": 123456789012345678901234567890}"#;
    for bytes in [latin_1, odd.as_bytes(), "{\"a\": \"“x”\u{a0}\u{2028}\u{7f}\"}".as_bytes()] {
        assert!(parse(bytes, STRICT).fault.is_none());
    }
}

#[test]
fn deep_nesting_is_unknown_and_costs_no_server() {
    let nested = |depth| {
        let nest = "[".repeat(depth) + &"]".repeat(depth);
        SAMPLE.replacen('{', &format!("{{\"deep\": {nest},"), 1)
    };
    assert!(parse(nested(MAX_DEPTH - 1), STRICT).fault.is_none());
    for depth in [MAX_DEPTH, 200_000] {
        let document = parse(nested(depth), STRICT);
        assert_eq!(servers(&document, "mcpServers"), SERVERS);
        assert!(document.fault.unwrap().is_unreadable());
    }
}

/// Quadratic work on any of these would take hours.
#[test]
fn long_runs_of_one_thing_end() {
    let runs = [
        "[",
        "{",
        "}",
        "{\"a\":",
        "\"",
        "“a”,",
        "\\",
        "/*",
        "'",
        "a ",
        "\"é\":1,",
        " ",
        "\"\\ud800",
    ];
    for run in runs {
        let text = format!("{{\"k\": {}", run.repeat(200_000 / run.len()));
        assert!(parse(text, JSONC).fault.is_some(), "{run}");
    }
    let repeats = format!("{{\"{}\": {{{}}}}}", "k".repeat(200_000), "\"a\":1,".repeat(30_000));
    assert!((1..100).contains(&parse(repeats, JSONC).repeats.len()));
}
