use super::{parse, servers, utf16};
use crate::document::Syntax::Toml;

const SAMPLE: &str = r#"model = "gpt-5"

[mcp_servers.notes]
command = "npx"
args = ["-y", "notes-mcp"]

[mcp_servers.wiki]
url = "https://wiki.example/mcp"
"#;
const SERVERS: [(&str, u32); 2] = [("notes", 3), ("wiki", 7)];

/// What is replaced in the sample, by what, the cause that must be named, and its line.
const DAMAGE: &[(&str, &str, &str, u32)] = &[
    (r#""npx""#, "“npx”", "curly quotes", 4),
    ("npx", r"C:\Users\me\npx.cmd", "Windows path", 4),
    ("npx", r"D:\work\npx.cmd", "Windows path", 4),
    (r#""npx""#, "npx", "quote", 4),
    (r#""npx""#, r#""npx"#, "string", 4),
    ("command =", "// command =", "a `//` comment", 4),
    ("command =", r#""command":"#, "JSON in a TOML file", 4),
    (r#"command = "npx""#, "<<<<<<< HEAD", "merge conflict", 4),
    ("args =", "command =", "given twice", 5),
    (r#"mcp"]"#, r#"mcp""#, "never closed", 5),
    (r#"["-y", "notes-mcp"]"#, r#"{ a = "b""#, "never closed", 5),
    ("notes]", "notes", "unclosed", 3),
    (r#"model = "gpt-5""#, "```toml", "code fence", 1),
];

#[test]
fn each_kind_of_damage_is_named_and_costs_no_server() {
    let mut wrong = Vec::new();
    for line_break in ["\n", "\r\n"] {
        for &(old, new, cause, line) in DAMAGE {
            let document = parse(SAMPLE.replacen(old, new, 1).replace('\n', line_break), Toml);
            let fault = document.fault.as_ref().map(|it| (it.message.as_str(), it.at.line));
            let found = servers(&document, "mcp_servers");
            if !fault.is_some_and(|it| it.0.contains(cause) && it.1 == line) || found != SERVERS {
                wrong.push(format!("{new:?} with {line_break:?}: {fault:?}, {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_byte_order_mark_crlf_and_an_empty_file_are_fine() {
    let document = parse(format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")), Toml);
    assert!(document.fault.is_none());
    assert_eq!(servers(&document, "mcp_servers"), SERVERS);
    assert!(parse("", Toml).fault.is_none());
}

#[test]
fn an_encoding_is_named_and_read_all_the_same() {
    let latin_1 = [SAMPLE.as_bytes(), b"# caf\xE9"].concat();
    let wide = utf16(&format!("\u{feff}{SAMPLE}"), u16::to_le_bytes);
    for (bytes, cause) in [(latin_1, "not UTF-8"), (wide, "UTF-16")] {
        let document = parse(bytes, Toml);
        assert_eq!(servers(&document, "mcp_servers"), SERVERS);
        assert!(document.fault.unwrap().message.contains(cause));
    }
}

#[test]
fn pasted_json_still_names_its_servers() {
    let document = parse("{\"mcpServers\": {\n\"a\": {\"command\": \"x\"}}}", Toml);
    assert_eq!(servers(&document, "mcpServers"), [("a", 2)]);
    assert_eq!(document.fault.unwrap().message, "JSON in a TOML file");
}

#[test]
fn a_file_torn_anywhere_names_the_servers_before_the_tear() {
    for length in 0..SAMPLE.len() {
        let torn = &SAMPLE[..length];
        let document = parse(torn, Toml);
        for server in SERVERS.iter().filter(|(name, _)| torn.contains(&format!(".{name}]"))) {
            assert!(servers(&document, "mcp_servers").contains(server), "{torn}");
        }
    }
}

/// Quadratic work on any of these would take hours.
#[test]
fn long_runs_of_one_thing_end_and_cost_no_server() {
    for run in ["[", "{", "{a=", "a.", "\"", "]", "\n[a]", "\na=[", "\n=", "\na.a"] {
        let document = parse(format!("{SAMPLE}k = {}", run.repeat(200_000 / run.len())), Toml);
        assert!(document.fault.is_some(), "{run}");
        assert_eq!(servers(&document, "mcp_servers"), SERVERS, "{run}");
    }
    assert!(parse(format!("[{}a]", "a.".repeat(100_000)), Toml).fault.is_some());
}
