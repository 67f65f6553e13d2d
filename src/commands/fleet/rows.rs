//! A report as flat rows, for SQL engines. docs/fleets.md lists the columns, and sql/ reads them.
//!
//! The rows are made from a report as it is stored, so a machine and `fleet` write the same ones.

use schemars::JsonSchema;
use serde::Serialize;

use super::drift::Conditions;
use super::report::Unreadable;
use super::stored::{Entry, Server, Stored};
use crate::base::redact::{Safe, safe};
use crate::judge::grade::Grade;
use crate::judge::rules::Severity;
use crate::report::SCHEMA_VERSION;
use crate::report::installed::{Installed, Scope, Software, State, Status, Transport};

/// One line of `--format ndjson`.
#[derive(Serialize, JsonSchema)]
pub struct Row {
    schema_version: u32,
    #[serde(flatten)]
    origin: Option<Origin>,
    #[serde(flatten)]
    fact: Fact,
}

/// On every row but an `unreadable` one.
#[derive(Serialize, JsonSchema)]
struct Origin {
    /// The same for every copy of the report.
    report_id: Safe,
    /// The row's place in its report, from 0.
    seq: usize,
    machine: Safe,
    user_name: Safe,
    project: Safe,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Fact {
    Report {
        generated_at: Safe,
        generated_unix: i64,
        os: Safe,
        toolscore_version: Safe,
        launched: bool,
        complete: bool,
        /// The run covered only some servers or harnesses.
        narrowed: bool,
        /// This row included. Fewer mean that the file was torn.
        row_count: usize,
    },
    Harness {
        harness: Safe,
        servers: Option<u32>,
        tools: Option<u32>,
        tokens: Option<u32>,
        /// The counts leave out a server.
        is_partial: bool,
    },
    /// One definition of a server.
    Entry {
        identity: Safe,
        server: Safe,
        harness: Safe,
        scope: Scope,
        path: Safe,
        line: Option<u32>,
        enabled: bool,
        state: State,
        status: Status,
        transport: Option<Transport>,
        /// The one asked for, else the one that the server gave.
        version: Option<Safe>,
        /// The identities of all else that it runs, such as a bridge, parted by spaces and each with any
        /// `@VERSION`.
        also_runs: Option<Safe>,
        /// Null, as are the arguments, unless its tools can be compared across machines.
        exact_version: Option<Safe>,
        arguments: Option<Safe>,
        tools_id: Option<Safe>,
        tools: Option<u32>,
        tokens: Option<u32>,
        grade: Option<Grade>,
    },
    /// One tool of a list, before any harness filters it.
    Tool {
        identity: Safe,
        tools_id: Safe,
        tool: Safe,
        definition_id: Safe,
    },
    Finding {
        rule: Safe,
        severity: Severity,
        message: Safe,
        harness: Option<Safe>,
        server: Option<Safe>,
        tool: Option<Safe>,
        path: Option<Safe>,
        line: Option<u32>,
    },
    Unreadable {
        path: Safe,
        line: usize,
        message: Safe,
    },
}

pub fn of_installed(report: &Installed) -> Vec<Row> {
    match serde_json::to_value(report).and_then(serde_json::from_value) {
        Ok(stored) => of_stored(&stored),
        Err(_) => {
            let cause = "a count is too large for a row".into();
            vec![of_unreadable(&Unreadable::new(report.machine.id.clone(), 1, cause))]
        }
    }
}

pub fn of_stored(report: &Stored) -> Vec<Row> {
    let entries = report.entries().map(|(server, entry)| entry_fact(server, entry));
    let facts: Vec<Fact> = harness_facts(report)
        .chain(entries)
        .chain(report.servers.iter().flat_map(tool_facts))
        .chain(finding_facts(report))
        .collect();
    let head = Fact::Report {
        generated_at: report.generated_at.text(),
        generated_unix: report.generated_at.0,
        os: report.machine.os.clone(),
        toolscore_version: report.toolscore_version.clone(),
        launched: report.request.launch,
        complete: report.complete,
        narrowed: report.is_narrowed(),
        row_count: facts.len() + 1,
    };
    let (id, machine) = (report.id().text(), &report.machine);
    let row = |(seq, fact)| {
        let origin = Origin {
            report_id: id.clone(),
            seq,
            machine: machine.id.clone(),
            user_name: machine.user.clone(),
            project: machine.project.clone(),
        };
        Row { schema_version: SCHEMA_VERSION, origin: Some(origin), fact }
    };
    [head].into_iter().chain(facts).enumerate().map(row).collect()
}

pub fn of_unreadable(unreadable: &Unreadable) -> Row {
    let Unreadable { path, line, cause: message, .. } = unreadable.clone();
    let fact = Fact::Unreadable { path, line, message };
    Row { schema_version: SCHEMA_VERSION, origin: None, fact }
}

fn harness_facts(report: &Stored) -> impl Iterator<Item = Fact> {
    report.harnesses.iter().map(|(id, harness)| Fact::Harness {
        harness: id.clone(),
        servers: harness.servers,
        tools: harness.tools,
        tokens: harness.tokens,
        is_partial: harness.is_partial(),
    })
}

fn entry_fact(server: &Server, entry: &Entry) -> Fact {
    let (exact_version, arguments) =
        Conditions::of(server, entry).map(|it| (it.release, it.arguments)).unzip();
    let others = server.runs(entry).into_iter().filter(|it| it.identity != server.id());
    let spelled = |it: Software| match it.version {
        Some(version) => safe!("{}@{}", it.identity, version),
        None => it.identity,
    };
    Fact::Entry {
        identity: server.id(),
        server: entry.name.clone(),
        harness: entry.harness.clone(),
        scope: entry.scope,
        path: entry.config_path.clone(),
        line: entry.line,
        enabled: entry.enabled,
        state: entry.state,
        status: entry.status,
        transport: entry.transport,
        version: server.version(entry).cloned(),
        also_runs: Some(Safe::join(others.map(spelled), " ")).filter(|it| !it.is_empty()),
        exact_version,
        arguments,
        tools_id: server.listing(entry).map(|listing| listing.tools.id.text()),
        tools: entry.tools,
        tokens: entry.tokens,
        grade: entry.grade,
    }
}

fn tool_facts(server: &Server) -> impl Iterator<Item = Fact> {
    server.listings.iter().flat_map(move |listing| {
        listing.tools.each.iter().map(move |tool| Fact::Tool {
            identity: server.id(),
            tools_id: listing.tools.id.text(),
            tool: tool.name.clone(),
            definition_id: tool.definition.text(),
        })
    })
}

fn finding_facts(report: &Stored) -> impl Iterator<Item = Fact> {
    report.findings.iter().cloned().map(|finding| Fact::Finding {
        rule: finding.rule,
        severity: finding.severity,
        message: finding.message,
        harness: finding.harness,
        server: finding.server,
        tool: finding.tool,
        path: finding.path,
        line: finding.line,
    })
}
