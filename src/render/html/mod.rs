//! A [`Page`] as one self-contained file. Text enters only through [`inline`], which escapes it,
//! and the page's policy lets nothing load or run but its own style and script.

mod chart;
mod inline;
mod table;

use base64::Engine;
use sha2::{Digest, Sha256};

use super::doc::{Block, Item};
use super::page::{Fact, Fold, Page, Part};
use inline::{escape, line, prose};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// With fewer sections, a page needs no links to them.
const LINKED_SECTIONS: usize = 3;

pub fn render(page: &Page) -> String {
    let (headline, parts) = match page.blocks.as_slice() {
        [Part::Block(Block::Paragraph(first)), rest @ ..] => (line(first), rest),
        all => ("Report".to_owned(), all),
    };
    let body: String = parts.iter().enumerate().map(|(at, next)| part(at, next) + "\n").collect();
    // A browser hashes them with Unix line ends, whatever a checkout made of the files.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace('\r', ""));
    format!(
        include_str!("page.html"),
        style_hash = hash(&style),
        script_hash = hash(&script),
        style = style,
        script = script,
        links = links(parts),
        headline = headline,
        body = body,
        version = env!("CARGO_PKG_VERSION"),
    )
}

fn hash(text: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(Sha256::digest(text))
}

fn links(parts: &[Part]) -> String {
    let link = |(at, part): (usize, &Part)| match part {
        Part::Block(Block::Heading(text)) => {
            Some(format!("<a href=\"#s{at}\">{}</a>", prose(&text.cut(32))))
        }
        _ => None,
    };
    let links: Vec<String> = parts.iter().enumerate().filter_map(link).collect();
    if links.len() < LINKED_SECTIONS {
        return String::new();
    }
    format!("<nav aria-label=\"Sections\">{}</nav>", links.concat())
}

fn part(at: usize, part: &Part) -> String {
    match part {
        Part::Block(plain) => block(at, plain),
        Part::Catalogue(rows) => table::render(rows, true),
        Part::Facts(facts) => format!("<dl class=\"facts\">{}</dl>", each(facts, fact)),
        Part::Chart(bars) => chart::render(bars),
        Part::Folds(folds) => format!("<div class=\"card\">{}</div>", each(folds, fold)),
    }
}

fn block(at: usize, block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h2 id=\"s{at}\">{}</h2>", prose(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", line(text)),
        Block::Table(rows) => table::render(rows, rows.rows.len() >= table::LONG),
        Block::List(items) => format!("<div class=\"card\">{}</div>", list("ul", items)),
        Block::Steps(items) => format!("<div class=\"card\">{}</div>", list("ol", items)),
        Block::Code { text, .. } => {
            format!("<pre class=\"card\" tabindex=\"0\"><code>{}</code></pre>", escape(text))
        }
    }
}

fn each<T>(items: &[T], render: impl FnMut(&T) -> String) -> String {
    items.iter().map(render).collect()
}

fn list(tag: &str, items: &[Item]) -> String {
    let item = |item: &Item| {
        let details = each(&item.details, |text| format!("<p>{}</p>", line(text)));
        let verbatim = each(item.verbatim.as_slice(), |log| {
            format!("<pre class=\"log\">{}</pre>", escape(log))
        });
        format!("<li><p>{}</p>{details}{verbatim}</li>\n", line(&item.head))
    };
    format!("<{tag}>{}</{tag}>", each(items, item))
}

fn fact(fact: &Fact) -> String {
    format!(
        "<div class=\"card\"><dt>{}</dt><dd class=\"figure\">{}</dd><dd>{}</dd></div>",
        escape(&fact.label),
        line(&fact.value),
        prose(&fact.note)
    )
}

fn fold(fold: &Fold) -> String {
    format!(
        "<details class=\"fold\"{}><summary>{}</summary>{}</details>\n",
        if fold.open { " open" } else { "" },
        line(&fold.head),
        list("ul", &fold.items)
    )
}
