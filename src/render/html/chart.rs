//! Stacked bars, in SVG: its sizes are attributes, so the page's policy can ban inline styles.

use super::each;
use super::inline::{escape, line};
use crate::base::prose::number;
use crate::base::redact::{Safe, safe};
use crate::render::page::{Bar, BarGroup, Chart};

/// How many colours the style sheet has. Later series share a grey.
const COLOURS: usize = 8;
/// The share of the scale, in percent, that each character of a name needs to fit on its part.
const CHARACTER_WIDTH: f64 = 1.1;

pub fn render(chart: &Chart) -> String {
    let bars = chart.groups.iter().flat_map(|group| &group.bars);
    let totals = bars.map(|bar| bar.parts.iter().flatten().map(|part| part.1).sum::<usize>());
    let scale = totals.max().unwrap_or(0).max(1);
    let group = |group: &BarGroup| {
        format!(
            "<div class=\"group\"><p><strong>{}</strong> {}</p>{}</div>\n",
            escape(&group.label),
            line(&group.note),
            each(&group.bars, |one| bar(one, &chart.series, scale))
        )
    };
    format!("<figure class=\"card chart\">{}{}</figure>", each(&chart.groups, group), legend(chart))
}

fn colour(series: usize) -> String {
    if series < COLOURS { format!("c{series}") } else { "rest".to_owned() }
}

fn legend(chart: &Chart) -> String {
    let rest = chart.series.len().saturating_sub(COLOURS);
    let more = (rest > 0).then(|| safe!("{} more", number(rest)));
    let names = chart.series.iter().take(COLOURS).chain(&more).enumerate();
    let keys =
        names.map(|(at, name)| format!("<span class=\"{}\">{}</span>", colour(at), escape(name)));
    format!("<figcaption>{}</figcaption>", keys.collect::<String>())
}

fn bar(bar: &Bar, series: &[Safe], scale: usize) -> String {
    let track = match &bar.parts {
        Some(parts) => stack(parts, series, scale),
        None => "<span class=\"unknown\"></span>".to_owned(),
    };
    let (label, total) = (escape(&bar.label), escape(&bar.total));
    format!("<div class=\"bar\"><span class=\"muted\">{label}</span>{track}<b>{total}</b></div>")
}

fn stack(parts: &[(usize, usize)], series: &[Safe], scale: usize) -> String {
    let (mut shapes, mut titles, mut start) = (String::new(), Vec::new(), 0.0);
    for &(index, value) in parts.iter().filter(|part| part.1 > 0) {
        let Some(name) = series.get(index) else { continue };
        let width = value as f64 * 100.0 / scale as f64;
        let fits = (name.as_str().chars().count() + 2) as f64 * CHARACTER_WIDTH <= width;
        let label = format!("<text x=\"7\" y=\"50%\">{}</text>", escape(name));
        let title = escape(&safe!("{}: {}", name, number(value)));
        shapes += &format!(
            "<svg x=\"{start:.3}%\" width=\"{width:.3}%\" class=\"{}\"><title>{title}</title>\
             <rect width=\"100%\" height=\"100%\"/>{}</svg>",
            colour(index),
            if fits { &label } else { "" }
        );
        titles.push(title);
        start += width;
    }
    let titles = if titles.is_empty() { "nothing".to_owned() } else { titles.join("; ") };
    format!("<svg role=\"img\" aria-label=\"{titles}\">{shapes}</svg>")
}
