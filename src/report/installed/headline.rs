//! The sentence at the top of the `installed` report.

use super::matrix::{Matrix, Standing};
use crate::base::prose::{counted, listed, rounded};
use crate::base::redact::{Safe, safe};

pub fn of(matrix: &Matrix) -> Safe {
    match (cost(matrix).unwrap_or_else(|| load(matrix)), trouble(matrix)) {
        (opening, Some(trouble)) => safe!("{}; {}.", opening, trouble),
        (opening, None) => safe!("{}.", opening),
    }
}

/// What the costliest harness spends, if that is known for any.
fn cost(matrix: &Matrix) -> Option<Safe> {
    let totals = (0..matrix.columns.len()).filter_map(|at| Some((matrix.total(at)?, at)));
    let (tokens, column) = totals.max().filter(|(tokens, _)| *tokens > 0)?;
    let bound = if matrix.is_partial(column) { "at least" } else { "about" };
    let harness = &matrix.columns[column].harness.name;
    Some(safe!("{} spends {} {} tokens a request on MCP", harness, bound, rounded(tokens)))
}

fn load(matrix: &Matrix) -> Safe {
    let loading = matrix.rows.iter().filter(|row| row.entries().any(|entry| entry.enabled)).count();
    let harnesses = || matrix.columns.iter().map(|column| column.harness);
    let loaders: Vec<_> = harnesses().filter(|harness| harness.servers > Some(0)).collect();
    match (loading, &loaders[..]) {
        (0, _) if harnesses().any(|harness| harness.unknown > 0) => {
            "No MCP server is known to load here, but not everything could be read".into()
        }
        (0, _) if matrix.rows.is_empty() => "No MCP server is configured here".into(),
        (0, _) => "No MCP server loads here".into(),
        (_, [only]) => safe!("{} loads {}", only.name, counted(loading, "MCP server")),
        _ => safe!("{} harnesses load {}", loaders.len(), counted(loading, "MCP server")),
    }
}

/// The worst that is wrong.
fn trouble(matrix: &Matrix) -> Option<Safe> {
    let harnesses = matrix.columns.iter().map(|column| column.harness);
    let refusing = harnesses.filter(|harness| harness.refuses_to_start);
    let refusing: Vec<Safe> = refusing.map(|harness| harness.name.clone()).collect();
    let clause = |subject: Safe, count: usize, [one, many]: [&'static str; 2]| {
        (count > 0).then(|| safe!("{} {}", subject, if count == 1 { one } else { many }))
    };
    let servers = |standings: &[Standing], verbs| {
        let count = matrix.count(standings);
        clause(counted(count, "server"), count, verbs)
    };
    clause(listed(&refusing), refusing.len(), ["refuses to start", "refuse to start"])
        .or_else(|| servers(&[Standing::Fails], ["fails", "fail"]))
        .or_else(|| servers(&[Standing::Untrusted], ["waits for trust", "wait for trust"]))
        .or_else(|| servers(&[Standing::Unapproved], ["waits for approval", "wait for approval"]))
}
