//! The sentence that opens a `trim` report.

use super::{HarnessPlan, Trim};
use crate::base::prose::about_tokens;
use crate::base::prose::rounded;
use crate::base::prose::{counted, listed};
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
    let loss = match report.harnesses.values().map(|plan| plan.hidden.len()).sum() {
        0 => "lose nothing here".into(),
        tools if changed.len() > 1 => safe!("hide {} in all", counted(tools, "tool")),
        tools => safe!("hide {}", counted(tools, "tool")),
    };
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

fn nothing_to_change(report: &Trim) -> Safe {
    let request = &report.request;
    let plans = || report.harnesses.values();
    if plans().all(|plan| plan.before.servers == Some(0)) {
        "No server loads here, so there is nothing to trim.".into()
    } else if !report.has_figures() {
        "The config files alone show nothing to switch off.".into()
    } else if request.chooses_tools() {
        let is_partial = plans().any(|plan| !plan.unlisted.is_empty());
        safe!(
            "Nothing needs to change{}.",
            if is_partial { " among the listed servers" } else { "" }
        )
    } else {
        "Nothing can be switched off without losing a tool.".into()
    }
}
