//! What Python and pydantic do to strings.

/// `inspect.cleandoc`.
pub fn clean_doc(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    format!("{first}\n{}", textwrap::dedent(rest)).trim().to_owned()
}

/// `Max Length` for `max_length`.
pub fn title(name: &str) -> String {
    let capitalized = |word: &str| -> String {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters.flat_map(char::to_lowercase)).collect()
    };
    name.split('_').map(capitalized).collect::<Vec<_>>().join(" ").trim().to_owned()
}

/// `readOnlyHint` for `read_only_hint`.
pub fn camel_case(name: &str) -> String {
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    format!("{first}{}", title(rest).replace(' ', ""))
}
