//! A [`Doc`] as GitHub-flavoured Markdown, in which no text from outside can become markup.

use super::doc::{Block, Doc, Item, Line, Table, Tone};
use crate::base::redact::Safe;

pub fn render(doc: &Doc) -> String {
    let block = |block: &Block| match block {
        Block::Heading(text) => format!("## {}\n", inline(&text.into())),
        Block::Paragraph(line) => format!("{}\n", inline(line)),
        Block::Table(rows) => table(rows),
        Block::List(items) => items.iter().map(|next| item(next, "- ")).collect(),
        Block::Steps(items) => {
            (1..).zip(items).map(|(number, next)| item(next, &format!("{number}. "))).collect()
        }
        Block::Code { language, text } => fenced(language, text, ""),
    };
    doc.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn item(item: &Item, marker: &str) -> String {
    let indent = " ".repeat(marker.len());
    let lines: Vec<String> = [&item.head].into_iter().chain(&item.details).map(inline).collect();
    let verbatim =
        item.verbatim.as_ref().map(|text| fenced("text", text, &indent)).unwrap_or_default();
    format!("{marker}{}\n{verbatim}", lines.join(&format!("\\\n{indent}")))
}

fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let titles = table.columns.iter().map(|column| inline(&(&column.title).into()));
    let rules =
        table.columns.iter().map(|column| if column.numeric { "--:" } else { "---" }.to_owned());
    let body = table.rows.iter().map(|cells| cells.iter().map(inline).collect());
    let caption =
        (!table.caption.is_empty()).then(|| format!("\n{}\n", inline(&(&table.caption).into())));
    [titles.collect(), rules.collect()].into_iter().chain(body).map(row).chain(caption).collect()
}

fn fenced(language: &str, text: &Safe, indent: &str) -> String {
    let longest_run = text.as_str().split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = text.lines().map(|line| format!("{indent}{line}\n")).collect();
    format!("{indent}{fence}{language}\n{body}{indent}{fence}\n")
}

fn inline(line: &Line) -> String {
    let span = |(tone, text): &(Tone, Safe)| {
        let marked = prose(&text.as_str().replace(['\n', '\t'], " "));
        match (tone, marked.trim()) {
            (Tone::Strong | Tone::Bad, words) if !words.is_empty() => {
                marked.replacen(words, &format!("**{words}**"), 1)
            }
            _ => marked,
        }
    };
    let joined: String = line.0.iter().map(span).collect();
    let text = joined.trim_start();
    // At the start of a line these would open a list, or make the line above a heading or a table.
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    match &text.as_bytes()[digits..] {
        [b'-' | b'+' | b'=' | b':', ..] if digits == 0 => format!("\\{text}"),
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if digits > 0 => {
            format!("{}\\{}", &text[..digits], &text[digits..])
        }
        _ => text.to_owned(),
    }
}

/// Keeps balanced backticks as code, unless what they hold could be read as markup by a renderer
/// that splits table cells or strips HTML first.
fn prose(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    let inner = parts.get(1..parts.len() - 1).unwrap_or_default();
    if parts.len().is_multiple_of(2) || inner.iter().any(|part| part.is_empty()) {
        return escape(text);
    }
    let part = |(index, part): (usize, &&str)| match index % 2 {
        0 => escape(part),
        _ if part.contains(['|', '<']) || part.contains("](") => escape(&format!("`{part}`")),
        _ => format!("`{part}`"),
    };
    parts.iter().enumerate().map(part).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        // Bare addresses would become links.
        let starts_link =
            text[at..].starts_with("://") || character == '.' && text[..at].ends_with("www");
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if starts_link || r"\`*_[]|~#!$@".contains(character) => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
