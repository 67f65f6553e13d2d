//! The sentence that opens a `trim` report.

use indexmap::IndexSet;

use super::{HarnessPlan, Trim};
use crate::base::prose::{about_tokens, counted, listed, rounded};
use crate::base::redact::{Safe, safe};

pub fn of(report: &Trim) -> Safe {
    let names = |pick: fn(&HarnessPlan) -> bool| -> Vec<Safe> {
        report.harnesses.values().filter(|plan| pick(plan)).map(|plan| plan.name.clone()).collect()
    };
    let (over, changed) =
        (names(|plan| plan.least_tokens.is_some()), names(|plan| !plan.changes.is_empty()));
    if !over.is_empty() {
        let share = || safe!("{}%", report.request.max_percent.unwrap_or_default());
        let budget =
            report.request.max_tokens.map_or_else(share, |tokens| counted(tokens, "token"));
        return safe!("A budget of {} cannot be met in {}.", budget, listed(&over));
    }
    if changed.is_empty() {
        return nothing_to_change(report);
    }
    let loss = loss(report);
    let savings =
        report.harnesses.values().filter_map(|plan| Some((plan.tokens_saved?, &plan.name)));
    match savings.max().filter(|(saved, _)| *saved > 0) {
        None => safe!("These changes trim {}, and {}.", listed(&changed), loss),
        Some((saved, name)) if changed.len() == 1 => {
            let saved = about_tokens(saved);
            safe!("These changes save {} {} in every request, and {}.", name, saved, loss)
        }
        Some((saved, name)) => safe!(
            "These changes to {} save up to {} tokens in every request ({}), and {}.",
            counted(changed.len(), "harness"),
            rounded(saved),
            name,
            loss
        ),
    }
}

fn loss(report: &Trim) -> Safe {
    let plans = || report.harnesses.values();
    let given_up = plans().flat_map(|plan| &plan.switched_off).filter(|off| off.is_a_loss());
    let servers = given_up.map(|off| &off.server).collect::<IndexSet<_>>().len();
    let tools = plans().flat_map(HarnessPlan::hidden_singly).count();
    match (servers, tools) {
        (0, 0) => "lose nothing here".into(),
        (0, _) => safe!("hide {}", counted(tools, "tool")),
        (_, 0) => safe!("switch off {}", counted(servers, "server")),
        _ => safe!("give up {} and {}", counted(servers, "server"), counted(tools, "more tool")),
    }
}

fn nothing_to_change(report: &Trim) -> Safe {
    let request = &report.request;
    let plans = || report.harnesses.values();
    if plans().all(|plan| plan.before.servers == Some(0)) {
        "No server loads here, so there is nothing to trim.".into()
    } else if request.unused
        && plans().all(|plan| plan.records.iter().all(|records| records.unknown.is_some()))
    {
        "No conversation records could be read, so no server is known to be unused.".into()
    } else if request.unused {
        "No server is known to be unused.".into()
    } else if request.is_plain && !report.options.is_empty() {
        "Nothing can go without a loss, so choose what to give up.".into()
    } else if !report.has_figures() {
        "The config files alone show nothing to switch off.".into()
    } else if !request.is_plain {
        let is_partial = plans().any(|plan| !plan.unlisted.is_empty());
        safe!(
            "Nothing needs to change{}.",
            if is_partial { " among the listed servers" } else { "" }
        )
    } else {
        "Nothing can be switched off without losing a tool.".into()
    }
}
