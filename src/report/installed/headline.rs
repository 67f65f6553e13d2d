//! The one sentence that answers the question.

use indexmap::IndexMap;

use super::{EntryRow, HarnessRow, ServerRow, State, Status};
use crate::prose::{counted, listed, number};
use crate::redact::{Safe, safe};

pub fn of(harnesses: &IndexMap<Safe, HarnessRow>, servers: &[ServerRow]) -> Safe {
    let loading: Vec<&ServerRow> = servers.iter().filter(|server| server.loads()).collect();
    let uncertain = harnesses.values().any(|row| row.unknown > 0);
    let mut clauses = vec![match (loading.len(), servers.len()) {
        (0, _) if uncertain => {
            "No MCP server is known to load here, but not everything could be read".into()
        }
        (0, 0) => "No MCP server is configured here".into(),
        (0, all) => safe!("No MCP server loads here, though you have {}", counted(all, "server")),
        (count, _) => who_loads(harnesses, count),
    }];
    let costliest =
        harnesses.values().filter(|row| !row.load.is_empty()).max_by_key(|row| row.tokens);
    let unlisted = loading.iter().filter(|server| server.status != Status::Listed).count();
    if let Some(row) = costliest {
        let is_named = harnesses.values().filter(|row| row.servers > Some(0)).count() == 1;
        let most = if harnesses.values().filter(|row| !row.load.is_empty()).count() > 1 {
            "the most, "
        } else {
            ""
        };
        let (tokens, tools) =
            (number(row.tokens.unwrap_or_default()), counted(row.load.len(), "tool"));
        clauses.push(safe!(
            "{} spends {}about {} tokens of every request on {}",
            if is_named { "it".into() } else { row.name.clone() },
            most,
            tokens,
            tools
        ));
        clauses.extend(
            (unlisted > 0)
                .then(|| safe!("that leaves out {} not listed", counted(unlisted, "server"))),
        );
    } else if unlisted > 0 {
        let tried = loading.iter().any(|server| server.status != Status::NotLaunched);
        clauses.push(
            if tried {
                "no tools were listed, so the cost is unknown"
            } else {
                "tools and cost are unknown until they are launched"
            }
            .into(),
        );
    }
    let count = |holds: fn(&EntryRow) -> bool| {
        servers.iter().filter(|server| server.configured_in.iter().any(holds)).count()
    };
    let troubles = [
        (count(|it| it.status == Status::Failed), "fail", "to start"),
        (count(|it| it.state == State::Pending), "wait", "for trust or approval"),
    ];
    clauses.extend(troubles.into_iter().filter(|it| it.0 > 0).map(|(count, verb, rest)| {
        safe!("{} {}{} {}", counted(count, "server"), verb, if count == 1 { "s" } else { "" }, rest)
    }));
    let refusing: Vec<Safe> =
        harnesses.values().filter(|it| it.refuses_to_start).map(|it| it.name.clone()).collect();
    if !refusing.is_empty() {
        clauses.push(safe!(
            "{} {} to start",
            listed(&refusing),
            if refusing.len() == 1 { "refuses" } else { "refuse" }
        ));
    }
    safe!("{}.", Safe::join(clauses, "; "))
}

fn who_loads(harnesses: &IndexMap<Safe, HarnessRow>, servers: usize) -> Safe {
    let servers = counted(servers, "MCP server");
    match harnesses.values().filter(|row| row.servers > Some(0)).collect::<Vec<_>>()[..] {
        [only] => safe!("{} loads {}", only.name, servers),
        ref several => safe!("{} harnesses load {}", several.len(), servers),
    }
}
