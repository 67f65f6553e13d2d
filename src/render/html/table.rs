//! Tables. They are whole without the script, which adds sorting and search.

use super::each;
use super::inline::{escape, prose, toned};
use crate::base::redact::Safe;
use crate::render::doc::{Column, Line, Table, Tone};

/// A table with this many rows can be searched.
pub const LONG: usize = 12;
/// Longer text shows its first lines until it is opened.
const FOLDED_CHARACTERS: usize = 160;
const FOLDED_LINES: usize = 3;

pub fn render(table: &Table, searchable: bool) -> String {
    let class = |column: &Column| if column.numeric { " class=\"number\"" } else { "" };
    let titles = each(&table.columns, |column| {
        format!("<th scope=\"col\"{}>{}</th>", class(column), escape(&column.title))
    });
    let row = |cells: &Vec<Line>| {
        let cells = cells.iter().zip(&table.columns).enumerate().map(|(at, (text, column))| {
            let text = each(&text.0, span);
            match at {
                0 => format!("<th scope=\"row\"{}>{text}</th>", class(column)),
                _ => format!("<td{}>{text}</td>", class(column)),
            }
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let caption = match table.caption.is_empty() {
        true => String::new(),
        false => format!("<p>{}</p>", toned(Tone::Muted, &prose(&table.caption))),
    };
    format!(
        "<div class=\"card table\" tabindex=\"0\"{}><table>\n<thead><tr>{titles}</tr></thead>\n\
         <tbody>\n{}</tbody></table></div>{caption}",
        if searchable { " data-search" } else { "" },
        each(&table.rows, row)
    )
}

fn span((tone, text): &(Tone, Safe)) -> String {
    let is_long = text.as_str().chars().nth(FOLDED_CHARACTERS).is_some()
        || text.as_str().lines().nth(FOLDED_LINES).is_some();
    if !is_long {
        return toned(*tone, &prose(text));
    }
    let html = toned(*tone, &prose(&text.slice(str::trim)));
    format!("<details class=\"long\"><summary><span>{html}</span></summary></details>")
}
