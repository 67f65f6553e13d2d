//! Text as HTML.

use crate::base::redact::Safe;
use crate::render::doc::{Line, Tone};

pub fn line(line: &Line) -> String {
    line.0.iter().map(|(tone, text)| toned(*tone, &prose(text))).collect()
}

pub fn toned(tone: Tone, html: &str) -> String {
    let class = match tone {
        Tone::Plain => return html.to_owned(),
        Tone::Strong => return format!("<strong>{html}</strong>"),
        Tone::Muted => "muted",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    };
    format!("<span class=\"{class}\">{html}</span>")
}

/// Balanced backticks mark code. Any others are text.
pub fn prose(text: &Safe) -> String {
    let escaped = escape(text);
    let parts: Vec<&str> = escaped.split('`').collect();
    if parts.len().is_multiple_of(2) || escaped.contains("``") {
        return escaped;
    }
    let part = |(index, part): (usize, &&str)| match index % 2 {
        0 => (*part).to_owned(),
        _ => format!("<code>{part}</code>"),
    };
    parts.iter().enumerate().map(part).collect()
}

/// For an element's content or a quoted attribute.
pub fn escape(text: &Safe) -> String {
    let text = text.as_str().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\'', "&#39;")
}
