//! Takes a docstring apart as the FastMCP package does since 3.2.4. If a section lists the
//! parameters, the tool's description ends at the first section, so "Returns:" never reaches a
//! model.

const PARAMETER_TITLES: [&str; 4] = ["args", "arguments", "params", "parameters"];
const PARAMETER_FIELDS: [&str; 6] = ["param", "parameter", "arg", "argument", "key", "keyword"];

pub struct Parts {
    pub summary: String,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: String,
    pub description: String,
}

/// `None` if it describes no parameter in Google's, NumPy's or Sphinx's style.
pub fn split(docstring: &str) -> Option<Parts> {
    let lines: Vec<&str> = docstring.lines().collect();
    [google, numpy, sphinx]
        .iter()
        .map(|style| style(&lines))
        .find(|parts| !parts.parameters.is_empty())
}

/// `Args:` after a blank line, above indented `name (type): text` items.
fn google(lines: &[&str]) -> Parts {
    let is_heading = |at: usize| {
        let below = lines.get(at + 1).is_some_and(|line| is_indented(line) && !is_blank(line));
        below && google_title(lines[at]).is_some() && (at == 0 || is_blank(lines[at - 1]))
    };
    sections(lines, is_heading, |section| {
        let body =
            section[1..].iter().take_while(|line| is_indented(line) || is_blank(line)).count();
        let is_wanted = google_title(section[0]).is_some_and(lists_parameters);
        let items = items(&section[1..][..if is_wanted { body } else { 0 }]);
        let parameter = |(head, rest): (&str, String)| {
            let (name, text) = head.split_once(':')?;
            Some(described(name.split('(').next()?, &format!("{text}\n{rest}")))
        };
        items.filter_map(parameter).collect()
    })
}

fn google_title(line: &str) -> Option<&str> {
    let (title, rest) = line.split_once(':')?;
    let is_words = title.chars().all(|c| c.is_alphanumeric() || " _-".contains(c));
    (is_words && title.starts_with(char::is_alphanumeric) && (rest.is_empty() || is_indented(rest)))
        .then_some(title)
}

/// An underlined `Parameters`, above `name : type` items with their text indented below.
fn numpy(lines: &[&str]) -> Parts {
    let is_underline =
        |line: &&str| !is_blank(line) && line.trim().bytes().all(|byte| byte == b'-');
    let is_heading =
        |at: usize| !is_blank(lines[at]) && lines.get(at + 1).is_some_and(is_underline);
    sections(lines, is_heading, |section| {
        let body = section.get(2..).filter(|_| lists_parameters(section[0])).unwrap_or_default();
        let named = items(body).map(|(head, text)| (head.split(':').next().unwrap_or(head), text));
        named.map(|(name, text)| described(name, &text)).collect()
    })
}

/// Fields such as `:param type name: text`.
fn sphinx(lines: &[&str]) -> Parts {
    let parameter = |field: &[&str]| {
        let (head, text) = field[0][1..].split_once(':')?;
        let (kind, (_, name)) = head.split(' ').next().zip(head.rsplit_once(' '))?;
        let text = format!("{text}\n{}", textwrap::dedent(&field[1..].join("\n")));
        PARAMETER_FIELDS.contains(&kind).then(|| described(name, &text))
    };
    sections(lines, |at| lines[at].starts_with(':'), |field| parameter(field).into_iter().collect())
}

/// Cuts at each heading outside a code block. `read` is given a section from its heading on.
fn sections(
    lines: &[&str],
    is_heading: impl Fn(usize) -> bool,
    read: impl Fn(&[&str]) -> Vec<Parameter>,
) -> Parts {
    let mut in_code = false;
    let starts = (0..lines.len()).filter(|&at| {
        in_code ^= lines[at].trim_start().starts_with("```");
        !in_code && is_heading(at)
    });
    let cuts: Vec<usize> = starts.chain([lines.len()]).collect();
    Parts {
        summary: lines[..cuts[0]].join("\n").trim().to_owned(),
        parameters: cuts.windows(2).flat_map(|cut| read(&lines[cut[0]..cut[1]])).collect(),
    }
}

/// Each item's first line, and the text that is indented below it.
fn items<'t>(lines: &[&'t str]) -> impl Iterator<Item = (&'t str, String)> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.first().map_or(0, |first| indent(first));
    let items = lines.chunk_by(move |_, next| is_blank(next) || indent(next) > margin);
    items.map(|item| (item[0], textwrap::dedent(&item[1..].join("\n"))))
}

fn described(name: &str, text: &str) -> Parameter {
    Parameter { name: name.trim().to_owned(), description: text.trim().to_owned() }
}

fn lists_parameters(title: &str) -> bool {
    PARAMETER_TITLES.contains(&title.to_lowercase().as_str())
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn is_indented(line: &str) -> bool {
    line.starts_with(' ')
}
