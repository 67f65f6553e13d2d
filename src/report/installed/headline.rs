//! The sentence at the top of the `installed` report.

use indexmap::IndexMap;

use super::{EntryRow, HarnessRow, ServerRow, State, Status};
use crate::base::prose::rounded;
use crate::base::prose::{counted, listed};
use crate::base::redact::{Safe, safe};

pub fn of(harnesses: &IndexMap<Safe, HarnessRow>, servers: &[ServerRow]) -> Safe {
    let loading: Vec<&ServerRow> = servers.iter().filter(|server| server.loads()).collect();
    let uncertain = harnesses.values().any(|row| row.unknown > 0);
    let opening = match (loading.len(), servers.len()) {
        (0, _) if uncertain => {
            "No MCP server is known to load here, but not everything could be read".into()
        }
        (0, 0) => "No MCP server is configured here".into(),
        (0, all) => safe!("No MCP server loads here, though you have {}", counted(all, "server")),
        (count, _) => who_loads(harnesses, count),
    };
    let count_clause = |matches: fn(&EntryRow) -> bool, verb, rest| {
        let count =
            servers.iter().filter(|server| server.configured_in.iter().any(matches)).count();
        (count > 0).then(|| clause(counted(count, "server"), count, verb, rest))
    };
    let refusing: Vec<Safe> =
        harnesses.values().filter(|row| row.refuses_to_start).map(|row| row.name.clone()).collect();
    let clauses = [
        Some(opening),
        cost(harnesses, &loading),
        count_clause(EntryRow::fails, "fail", "to start"),
        count_clause(|entry| entry.state == State::Pending, "wait", "for trust or approval"),
        (!refusing.is_empty())
            .then(|| clause(listed(&refusing), refusing.len(), "refuse", "to start")),
    ];
    safe!("{}.", Safe::join(clauses.into_iter().flatten(), "; "))
}

fn clause(subject: Safe, count: usize, verb: &'static str, rest: &'static str) -> Safe {
    safe!("{} {}{} {}", subject, verb, if count == 1 { "s" } else { "" }, rest)
}

fn cost(harnesses: &IndexMap<Safe, HarnessRow>, loading: &[&ServerRow]) -> Option<Safe> {
    let spending = || harnesses.values().filter(|row| !row.load.is_empty());
    let unlisted = loading.iter().filter(|server| server.status != Status::Listed).count();
    let Some(costliest) = spending().max_by_key(|row| row.tokens) else {
        let tried = loading.iter().any(|server| server.status != Status::NotLaunched);
        return (unlisted > 0).then(|| match tried {
            true => "no tools were listed, so the cost is unknown".into(),
            false => "tools and cost are unknown until they are launched".into(),
        });
    };
    let is_only_harness = harnesses.values().filter(|row| row.servers > Some(0)).count() == 1;
    Some(safe!(
        "{} spends {}about {} tokens of every request on {}{}",
        if is_only_harness { "it".into() } else { costliest.name.clone() },
        if spending().count() > 1 { "the most, " } else { "" },
        rounded(costliest.tokens.unwrap_or_default()),
        counted(costliest.load.len(), "tool"),
        match unlisted {
            0 => Safe::default(),
            _ => safe!(", which leaves out {}", counted(unlisted, "server")),
        },
    ))
}

fn who_loads(harnesses: &IndexMap<Safe, HarnessRow>, servers: usize) -> Safe {
    let servers = counted(servers, "MCP server");
    match harnesses.values().filter(|row| row.servers > Some(0)).collect::<Vec<_>>()[..] {
        [only] => safe!("{} loads {}", only.name, servers),
        ref several => safe!("{} harnesses load {}", several.len(), servers),
    }
}
