//! `.env` files as the `dotenv` package for Node.js reads them: values are not expanded.

pub fn parse(text: &str) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = text.as_str();
    while !rest.is_empty() {
        if let Some((name, after_name)) = assignment(rest) {
            let (value, after_value) = value(after_name);
            variables.push((name.to_owned(), value));
            rest = after_value;
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next);
    }
    variables
}

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The name that the first line assigns to, and the text after its `=` or `:`.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(BLANKS);
    let exported = text.strip_prefix("export").and_then(|rest| rest.strip_prefix(BLANKS));
    exported.and_then(name_and_rest).or_else(|| name_and_rest(text))
}

fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(BLANKS);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c))?;
    let (name, rest) = text.split_at(end);
    let after_colon = || rest.strip_prefix(':')?.strip_prefix(BLANKS);
    let rest = rest.trim_start_matches(BLANKS).strip_prefix('=').or_else(after_colon)?;
    (!name.is_empty()).then(|| (name, rest.trim_start_matches(BLANKS)))
}

fn value(text: &str) -> (String, &str) {
    let end = quoted_length(text).or_else(|| text.find(['#', '\n'])).unwrap_or(text.len());
    let written = text[..end].trim();
    let unquoted =
        QUOTES.iter().find_map(|quote| written.strip_prefix(*quote)?.strip_suffix(*quote));
    let value = unquoted.unwrap_or(written);
    let unescaped =
        written.starts_with('"').then(|| value.replace(r"\n", "\n").replace(r"\r", "\r"));
    (unescaped.unwrap_or_else(|| value.to_owned()), &text[end..])
}

/// A quoted value may span lines, and must be the last thing on its closing line. An escaped quote
/// closes it if no later one does, as at the end of a Windows path.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let mut length = None;
    for (at, _) in text.match_indices(quote).skip(1) {
        let trailing = text[at + 1..].trim_start_matches(BLANKS);
        if trailing.is_empty() || trailing.starts_with(['\n', '#']) {
            length = Some(at + 1);
        }
        if !text[..at].ends_with('\\') {
            break;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse;
    use crate::testing::seeded;

    fn shown(text: &str) -> String {
        parse(text).iter().map(|(name, value)| format!("{name}=<{value}>")).collect()
    }

    #[test]
    fn lines_read_as_the_dotenv_package_reads_them() {
        let cases = [
            ("A=1\nB = two words \n", "A=<1>B=<two words>"),
            ("\u{feff}A=1\r\nB=\"2\"\r\nC=3\rD=4", "A=<1>B=<2>C=<3>D=<4>"),
            ("export A=1\nexported=2\nexport =3", "A=<1>exported=<2>export=<3>"),
            ("A: 1\nB:2\nC:\t3", "A=<1>C=<3>"),
            ("# A=1\nB=2 # note\nC=\"#3\" # note\nD=#", "B=<2>C=<#3>D=<>"),
            ("A=\"x\\ny\"\nB='x\\ny'\nC=x\\ny", "A=<x\ny>B=<x\\ny>C=<x\\ny>"),
            ("A=\"one\r\ntwo\"\nB=`it's`", "A=<one\ntwo>B=<it's>"),
            ("A=\"C:\\dir\\\"\nB=\"2\"", "A=<C:\\dir\\>B=<2>"),
            ("A=\"say \\\"hi\\\"\"\nB=\"a\"b\"", "A=<say \\\"hi\\\">B=<a\"b>"),
            ("A=\"open\nB=$A=“x”\nno sign\n=1", "A=<\"open>B=<$A=“x”>"),
        ];
        let wrong: Vec<_> =
            cases.iter().filter(|(text, expected)| shown(text) != *expected).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn many_unclosed_quotes_end() {
        assert_eq!(parse(&"A=\"\\\"x\n".repeat(50_000)).len(), 50_000);
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_quoted_value_reads_back(value in "[a-c #=$\"é\n]{0,12}") {
            let expected = [("A".to_owned(), value.clone()), ("B".into(), "1".into())];
            prop_assert_eq!(parse(&format!("A='{value}'\nB=1")), expected);
        }

        #[test]
        fn any_text_gives_only_named_variables(text in "[Aé=:#'\"`\\\\ \r\n]{0,30}") {
            prop_assert!(parse(&text).iter().all(|(name, _)| name.starts_with('A')));
        }
    }
}
