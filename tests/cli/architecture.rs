//! The source keeps the shape that docs/architecture.md describes.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// A module imports only from those before it.
const LAYERS: &str = "base write mcp audit judge report render commands";

/// Each file of `src/`, with its top-level module and its code up to its tests.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let source = |path: PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().to_owned();
        let module =
            inside.with_extension("").iter().next().unwrap().to_string_lossy().into_owned();
        let code = std::fs::read_to_string(path).unwrap();
        (inside, module, code.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    let files = paths.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    files.map(source).filter(|(_, module, _)| !["lib", "main"].contains(&module.as_str())).collect()
}

#[test]
fn imports_point_one_way() {
    let rank = |module: &str| LAYERS.split(' ').position(|it| it == module);
    let path = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let mut upward = Vec::new();
    for (file, module, code) in sources() {
        assert!(rank(&module).is_some(), "give `{module}` a place in LAYERS");
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        for found in lines.flat_map(|line| path.captures_iter(line)) {
            let used = found[1].split(['{', '}', ',', ' ']).filter(|it| rank(it) > rank(&module));
            upward.extend(used.map(|it| format!("{} uses {it}", file.display())));
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn no_code_outside_the_harnesses_names_one() {
    // A rule's explanation is the manual, and a brand is a name that a server should not take.
    let prose = Regex::new(r"(?s)pub static RULE: Rule = Rule \{.*?\n\};").unwrap();
    let mut named = Vec::new();
    for (file, _, code) in sources().into_iter().filter(|it| !it.0.ends_with("names/known.rs")) {
        let code = prose.replace(&code, "");
        let profiles = harnesses::all().into_iter().map(|harness| harness.profile());
        for profile in profiles.filter(|it| code.contains(it.id) || code.contains(it.name)) {
            let name = Regex::new(&format!(r#""{}"|\b{}\b"#, profile.id, profile.name)).unwrap();
            // A page's cursor, an HTML entity, and the user of a development container.
            let is_homonym =
                |word: &str| ["cursor", "amp", "vscode"].contains(&word.trim_matches('"'));
            let found = name.find_iter(&code).find(|it| !is_homonym(it.as_str()));
            named.extend(found.map(|it| format!("{} names {}", file.display(), it.as_str())));
        }
    }
    assert_eq!(named, [""; 0]);
}
