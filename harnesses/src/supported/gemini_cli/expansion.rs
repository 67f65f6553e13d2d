//! The two passes of variable expansion, which differ in syntax and in what an unset name gives.

use std::ops::Range;

use crate::document::Node;
use crate::host::{Env, Os};
use crate::model::placeholder::leading_name;

/// These limits end the expansion of a value that refers to itself. The growth allowed is more than
/// any system passes to a process.
const MAX_GROWTH: usize = 1 << 18;
const MAX_STEPS: usize = 256;

/// A copy of `node` in which every string went through [`on_reading`].
pub fn in_tree(node: &Node, lookup: &mut impl FnMut(&str) -> Option<String>) -> Node {
    node.with_strings(&mut |scalar| Some(on_reading(scalar.as_str()?, &mut *lookup)))
}

/// The pass over every string of a file as it is read. An unset variable stays as written.
pub fn on_reading(text: &str, mut lookup: impl FnMut(&str) -> Option<String>) -> String {
    let last_brace = text.rfind('}').unwrap_or(0);
    let mut expanded = String::with_capacity(text.len());
    let mut copied = 0;
    for (start, _) in text.match_indices('$') {
        if start < copied || expanded.len() > copied + MAX_GROWTH {
            continue;
        }
        let rest = &text[start + 1..];
        let braced = rest.strip_prefix('{').filter(|_| start < last_brace);
        let (name, default, end) = match braced.and_then(|braced| braced.split_once('}')) {
            Some((inner, after)) => {
                let (name, default) = inner.split_once(":-").unzip();
                (name.unwrap_or(inner), default, text.len() - after.len())
            }
            None => (leading_name(rest), None, start + 1 + leading_name(rest).len()),
        };
        if name.is_empty() {
            continue;
        }
        let value = lookup(name).filter(|value| default.is_none() || !value.is_empty());
        expanded.push_str(&text[copied..start]);
        expanded.push_str(value.as_deref().or(default).unwrap_or(&text[start..end]));
        copied = end;
    }
    expanded + &text[copied..]
}

#[derive(Default)]
pub struct AtLaunch {
    pub text: String,
    /// The variables that were looked up.
    pub names: Vec<String>,
    /// Whether an unset variable without a default was replaced by nothing.
    pub blanked: bool,
}

/// The pass over `env` and `headers` values at launch, which also expands the text that it inserts.
/// Returns `None` if that does not come to an end.
pub fn at_launch(original: &str, env: &Env, os: Os) -> Option<AtLaunch> {
    let mut result = AtLaunch::default();
    let mut text = match os {
        Os::Windows => between_percent_signs(original, env, &mut result.names),
        Os::Linux | Os::MacOs => original.to_owned(),
    };
    for _ in 0..MAX_STEPS {
        let Some(Expression { range, name, operator, operand }) = first_expression(&text) else {
            return Some(AtLaunch { text: text.replace(r"\$", "$"), ..result });
        };
        let found = env.get(name);
        result.names.push(name.to_owned());
        result.blanked |= found.is_none() && operator.is_empty();
        let usable = found.filter(|value| !["", original, &text].contains(value));
        let replacement = match usable {
            Some(_) if operator.ends_with('+') => operand,
            None if operator.ends_with('+') => "",
            _ => usable.unwrap_or(operand),
        };
        // JavaScript reads `$$` in a replacement as one `$`.
        let replacement = replacement.replace("$$", "$");
        text.replace_range(range, &replacement);
        if text.len() > original.len() + MAX_GROWTH {
            break;
        }
    }
    None
}

struct Expression<'t> {
    range: Range<usize>,
    name: &'t str,
    /// `-`, `:-`, `+`, `:+` or nothing.
    operator: &'t str,
    operand: &'t str,
}

/// The first unescaped `$NAME`, or `${...}` with no brace inside.
fn first_expression(text: &str) -> Option<Expression<'_>> {
    text.match_indices('$').find_map(|(start, _)| {
        let rest = Some(&text[start + 1..]).filter(|_| !text[..start].ends_with('\\'))?;
        let (expression, marks) = match rest.strip_prefix('{') {
            Some(braced) => {
                let end = braced.find(['{', '}']).filter(|end| braced[*end..].starts_with('}'))?;
                (&braced[..end], "${}".len())
            }
            None if rest.starts_with(|c: char| c.is_ascii_digit()) => return None,
            None => (leading_name(rest), "$".len()),
        };
        let range = start..start + marks + expression.len();
        let (head, operand) = expression.split_once(['+', '-']).unzip();
        let name = head.map_or(expression, |head| head.strip_suffix(':').unwrap_or(head));
        let operand = operand.unwrap_or_default();
        let operator = &expression[name.len()..expression.len() - operand.len()];
        (!expression.is_empty()).then_some(Expression { range, name, operator, operand })
    })
}

fn between_percent_signs(text: &str, env: &Env, names: &mut Vec<String>) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('%') {
        let name = leading_name(after);
        expanded.push_str(before);
        rest = match after[name.len()..].strip_prefix('%') {
            Some(beyond) if !name.is_empty() && expanded.len() < MAX_GROWTH => {
                expanded.push_str(env.get(name).unwrap_or_default());
                names.push(name.to_owned());
                beyond
            }
            _ => {
                expanded.push('%');
                after
            }
        };
    }
    expanded + rest
}
