//! A [`Doc`] for a terminal.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use super::doc::{BLANK_CELL, Block, Doc, Item, Line, Table, Tone};
use crate::base::output::{Screen, wrapping};
use crate::base::redact::Safe;

const GAP: &str = "  ";
const MIN_COLUMN: usize = 6;
/// Only a longer word is broken to make a table fit.
const MAX_UNBROKEN: usize = 16;

pub fn render(doc: &Doc, screen: Screen) -> String {
    render_blocks(&doc.blocks, screen)
}

pub fn render_blocks<'d>(blocks: impl IntoIterator<Item = &'d Block>, screen: Screen) -> String {
    let mut writer = Writer { screen, lines: Vec::new() };
    let mut after_heading = true;
    for block in blocks {
        if !after_heading {
            writer.lines.push(String::new());
        }
        after_heading = matches!(block, Block::Heading(_));
        match block {
            Block::Heading(text) => writer.write(&Tone::Strong.of(text), "", ""),
            Block::Paragraph(line) => writer.write(line, "", ""),
            Block::Table(table) => {
                writer.table(table);
                if !table.caption.is_empty() {
                    writer.write(&Tone::Muted.of(&table.caption), "", "");
                }
            }
            Block::List(items) => items.iter().for_each(|item| writer.item(item, "- ")),
            Block::Steps(items) => (1..)
                .zip(items)
                .for_each(|(number, item)| writer.item(item, &format!("{number}. "))),
            // Never wrapped: it is there to be copied.
            Block::Code { text, .. } => {
                writer.lines.extend(text.lines().map(|line| format!("    {line}")))
            }
        }
    }
    writer.lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

struct Writer {
    screen: Screen,
    lines: Vec<String>,
}

impl Writer {
    fn write(&mut self, line: &Line, first: &str, rest: &str) {
        let options = wrapping(self.screen.width).initial_indent(first).subsequent_indent(rest);
        self.lines.extend(textwrap::wrap(&self.styled(line), options).into_iter().map(Into::into));
    }

    fn item(&mut self, item: &Item, marker: &str) {
        let indent = &" ".repeat(marker.len());
        self.write(&item.head, marker, indent);
        item.details.iter().for_each(|line| self.write(line, indent, indent));
        let quote = &format!("{indent}| ");
        for line in item.verbatim.iter().flat_map(Safe::lines) {
            self.write(&Tone::Muted.of(line), quote, quote);
        }
    }

    /// Each word carries its own colour, so that wrapping never leaves one open.
    fn styled(&self, line: &Line) -> String {
        let span = |(tone, text): &(Tone, Safe)| {
            let text = text.as_str().replace(['\n', '\t'], " ");
            let style = style(*tone);
            if !self.screen.color || style.is_plain() {
                return text;
            }
            let words = text.split(' ').map(|word| {
                if word.is_empty() { String::new() } else { format!("{style}{word}{style:#}") }
            });
            words.collect::<Vec<_>>().join(" ")
        };
        line.0.iter().map(span).collect()
    }

    /// A table that cannot be narrowed enough is split in two.
    fn table(&mut self, table: &Table) {
        let titles = table.columns.iter().map(|column| Tone::Muted.of(&column.title)).collect();
        let styled = |row: &Vec<Line>| row.iter().map(|cell| self.styled(cell)).collect();
        let rows: Vec<Vec<String>> = [&titles].into_iter().chain(&table.rows).map(styled).collect();
        let widths = self.widths(table, &rows);
        let is_too_wide =
            widths.iter().sum::<usize>() + GAP.len() * (widths.len() - 1) > self.screen.width;
        if is_too_wide && table.columns.len() > 2 {
            let (middle, end) = (table.columns.len() / 2 + 1, table.columns.len());
            self.table(&part(table, 1..middle));
            self.lines.push(String::new());
            return self.table(&part(table, middle..end));
        }
        for row in &rows {
            let wrap = |(cell, &width)| textwrap::wrap(String::as_str(cell), wrapping(width));
            let cells: Vec<_> = row.iter().zip(&widths).map(wrap).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let mut padded = Vec::new();
                for ((cell, width), column) in cells.iter().zip(&widths).zip(&table.columns) {
                    let text = cell.get(line).map_or("", AsRef::as_ref);
                    let padding = &*" ".repeat(width.saturating_sub(display_width(text)));
                    padded.push(
                        if column.numeric { [padding, text] } else { [text, padding] }.concat(),
                    );
                }
                self.lines.push(padded.join(GAP));
            }
        }
    }

    /// Narrows the widest column until the table fits: first without breaking a word, then with.
    /// A number is never broken.
    fn widths(&self, table: &Table, rows: &[Vec<String>]) -> Vec<usize> {
        let widest = |rows: &[Vec<String>], column: usize, width: fn(&str) -> usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| width(cell)).max().unwrap_or(0).min(self.screen.width)
        };
        let longest_word = |cell: &str| cell.split(' ').map(display_width).max().unwrap_or(0);
        let columns = 0..table.columns.len();
        let mut widths: Vec<usize> =
            columns.clone().map(|at| widest(rows, at, display_width)).collect();
        let available =
            self.screen.width.saturating_sub(GAP.len() * widths.len().saturating_sub(1));
        for breaks_words in [false, true] {
            let floor = |at: usize| {
                let words = match breaks_words {
                    true => widest(rows, at, longest_word).min(MAX_UNBROKEN),
                    false => widest(rows, at, longest_word),
                };
                let numbers =
                    table.columns[at].numeric.then(|| widest(&rows[1..], at, display_width));
                words.max(numbers.unwrap_or(0)).max(MIN_COLUMN)
            };
            let floors: Vec<usize> = columns.clone().map(floor).collect();
            while widths.iter().sum::<usize>() > available {
                let narrowable = columns.clone().filter(|&at| widths[at] > floors[at]);
                let Some(at) = narrowable.max_by_key(|&at| widths[at]) else { break };
                widths[at] -= 1;
            }
        }
        widths
    }
}

/// The first column and `columns`, without the rows that are blank in those.
fn part(table: &Table, columns: Range<usize>) -> Table {
    let is_blank = |cell: &Line| cell.0.iter().all(|(_, text)| text.as_str() == BLANK_CELL);
    let cells = |row: &Vec<Line>| {
        let cells = row.get(columns.clone()).filter(|cells| !cells.iter().all(is_blank))?;
        Some([&row[..1], cells].concat())
    };
    Table {
        columns: [&table.columns[..1], &table.columns[columns.clone()]].concat(),
        rows: table.rows.iter().filter_map(cells).collect(),
        caption: Safe::default(),
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Muted => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
    }
}
