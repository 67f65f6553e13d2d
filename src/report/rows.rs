//! A report as flat rows, for SQL engines. docs/fleets.md lists the columns, and sql/ reads them.
//!
//! Rows are made from the stored report type, so `installed` and `fleet` write the same rows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA_VERSION;
use super::fingerprint::{Fingerprint, Tools};
use super::installed::{
    Conditions, EntryRow, Installed, Scope, ServerRow, Software, State, Status, Transport,
};
use crate::audit::tokens::Basis;
use crate::base::redact::{Mask, Safe, safe};
use crate::judge::grade::Grade;
use crate::judge::rule::Severity;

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
        servers: Option<usize>,
        tools: Option<usize>,
        tokens: Option<usize>,
        /// Rows without it have `o200k_base`.
        token_basis: Basis,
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
        tools: Option<usize>,
        tokens: Option<usize>,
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
    let entries = report.entries_by_server().map(|(server, entry)| entry_fact(server, entry));
    let facts: Vec<Fact> = harness_facts(report)
        .chain(entries)
        .chain(report.servers.iter().flat_map(tool_facts))
        .chain(finding_facts(report))
        .collect();
    let time = report.time().unwrap_or_default();
    let head = Fact::Report {
        generated_at: Mask::default().line(&format!("{time:.0}")),
        generated_unix: time.as_second(),
        os: report.machine.os.clone(),
        toolscore_version: report.toolscore_version.clone(),
        launched: report.request.launch,
        complete: report.complete,
        narrowed: report.is_narrowed(),
        row_count: facts.len() + 1,
    };
    let (id, machine) = (Fingerprint::of_report(report).text(), &report.machine);
    let row = |(seq, fact)| {
        let origin = Origin {
            report_id: id.clone(),
            seq,
            machine: machine.id.clone(),
            user_name: machine.user.clone(),
            project: machine.folders.project.clone(),
        };
        Row { schema_version: SCHEMA_VERSION, origin: Some(origin), fact }
    };
    [head].into_iter().chain(facts).enumerate().map(row).collect()
}

pub fn of_unreadable(path: Safe, line: usize, message: Safe) -> Row {
    let fact = Fact::Unreadable { path, line, message };
    Row { schema_version: SCHEMA_VERSION, origin: None, fact }
}

fn harness_facts(report: &Installed) -> impl Iterator<Item = Fact> {
    BTreeMap::from_iter(&report.harnesses).into_iter().map(|(id, harness)| Fact::Harness {
        harness: id.clone(),
        servers: harness.servers,
        tools: harness.tools,
        tokens: harness.tokens,
        token_basis: harness.token_basis,
        is_partial: harness.is_partial(),
    })
}

fn entry_fact(server: &ServerRow, entry: &EntryRow) -> Fact {
    let (exact_version, arguments) = Conditions::of(server, entry)
        .map(|conditions| (conditions.release, conditions.arguments))
        .unzip();
    let others = server.runs(entry).into_iter().filter(|software| software.identity != server.id());
    let with_version = |software: Software| match software.version {
        Some(version) => safe!("{}@{}", software.identity, version),
        None => software.identity,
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
        also_runs: Some(Safe::join(others.map(with_version), " ")).filter(|text| !text.is_empty()),
        exact_version,
        arguments,
        tools_id: server.listing(entry).map(|listing| Tools::of(listing).id.text()),
        tools: entry.tools,
        tokens: entry.tokens,
        grade: entry.grade,
    }
}

fn tool_facts(server: &ServerRow) -> impl Iterator<Item = Fact> {
    server.listings.iter().flat_map(move |listing| {
        let Tools { id, each } = Tools::of(listing);
        each.into_iter().map(move |tool| Fact::Tool {
            identity: server.id(),
            tools_id: id.text(),
            tool: tool.name,
            definition_id: tool.definition.text(),
        })
    })
}

fn finding_facts(report: &Installed) -> impl Iterator<Item = Fact> {
    report.verdict.findings.iter().cloned().map(|finding| Fact::Finding {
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
