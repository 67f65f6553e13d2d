//! The two passes of variable expansion, which differ in syntax and in what an unset name gives.

use crate::host::{Env, Os};
use crate::model::placeholder::leading_name;

/// More than any system passes to a process. With `MAX_STEPS`, it ends values that feed themselves.
const MAX_GROWTH: usize = 1 << 18;
const MAX_STEPS: usize = 256;

/// The pass over every string of a file as it is read. An unset variable stays as written.
pub fn on_reading(text: &str, mut lookup: impl FnMut(&str) -> Option<String>) -> String {
    let last_brace = text.rfind('}').unwrap_or(0);
    let mut expanded = String::with_capacity(text.len());
    let mut copied = 0;
    for (start, _) in text.match_indices('$') {
        if start < copied || expanded.len() > copied + MAX_GROWTH {
            continue;
        }
        let Some((name, default, length)) = reference(&text[start + 1..], start < last_brace)
        else {
            continue;
        };
        let end = start + 1 + length;
        let value = lookup(name).filter(|value| default.is_none() || !value.is_empty());
        expanded.push_str(&text[copied..start]);
        expanded.push_str(value.as_deref().or(default).unwrap_or(&text[start..end]));
        copied = end;
    }
    expanded + &text[copied..]
}

/// The name, the default and the length of what follows a `$`.
fn reference(rest: &str, brace_closes: bool) -> Option<(&str, Option<&str>, usize)> {
    let Some(braced) = rest.strip_prefix('{').filter(|_| brace_closes) else {
        let name = leading_name(rest);
        return (!name.is_empty()).then_some((name, None, name.len()));
    };
    let (inner, _) = braced.split_once('}')?;
    let (name, default) = inner.split_once(":-").map_or((inner, None), |(a, b)| (a, Some(b)));
    (!name.is_empty()).then_some((name, default, inner.len() + 2))
}

#[derive(Default)]
pub struct AtLaunch {
    pub text: String,
    /// The variables that were looked up.
    pub names: Vec<String>,
    /// Whether an unset variable without a default was replaced by nothing.
    pub blanked: bool,
}

/// The pass over `env` and `headers` values at launch, which goes on into what it has put in.
/// `None` if that does not come to an end.
pub fn at_launch(original: &str, env: &Env, os: Os) -> Option<AtLaunch> {
    let mut result = AtLaunch::default();
    let mut text = match os {
        Os::Windows => between_percent_signs(original, env, &mut result.names),
        Os::Linux | Os::MacOs => original.to_owned(),
    };
    for _ in 0..MAX_STEPS {
        let Some((start, expression, end)) = first_expression(&text) else {
            return Some(AtLaunch { text: text.replace(r"\$", "$"), ..result });
        };
        let (name, operator, operand) = split_expression(expression);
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
        text.replace_range(start..end, &replacement);
        if text.len() > original.len() + MAX_GROWTH {
            break;
        }
    }
    None
}

/// The first unescaped `$NAME`, or `${...}` with no brace inside, between its start and end.
fn first_expression(text: &str) -> Option<(usize, &str, usize)> {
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
        (!expression.is_empty()).then_some((start, expression, start + marks + expression.len()))
    })
}

/// The name, the operator (`-`, `:-`, `+`, `:+` or none) and its operand.
fn split_expression(expression: &str) -> (&str, &str, &str) {
    let Some(sign) = expression.find(['+', '-']) else { return (expression, "", "") };
    let name = expression[..sign].strip_suffix(':').unwrap_or(&expression[..sign]);
    (name, &expression[name.len()..=sign], &expression[sign + 1..])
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
