//! The calls in `session-state/ID/events.jsonl`, which also holds the subagents' events.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::Host;
use crate::model::record::{Call, Id, Outcome, Records, Source};
use crate::reading::records::{self, SourceResult, Text, parse, parse_part};

/// What the type of an event starts with.
const FAMILIES: &str = "session user system assistant tool subagent hook skill permission abort";

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Event<'r> {
    r#type: Text<'r>,
    id: Text<'r>,
    timestamp: Text<'r>,
    data: Option<&'r RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Start<'r> {
    context: Option<Context<'r>>,
}

#[derive(Deserialize)]
struct Context<'r> {
    #[serde(borrow)]
    cwd: Text<'r>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct Execution<'r> {
    tool_call_id: Text<'r>,
    mcp_config_server_name: Option<Text<'r>>,
    mcp_server_name: Option<Text<'r>>,
    mcp_tool_name: Option<Text<'r>>,
    success: Option<bool>,
    error: Option<Failure<'r>>,
    tool_telemetry: Option<&'r RawValue>,
}

#[derive(Deserialize)]
struct Failure<'r> {
    #[serde(borrow)]
    code: Option<Text<'r>>,
}

#[derive(Deserialize)]
struct Telemetry {
    metrics: Metrics,
}

#[derive(Deserialize)]
struct Metrics {
    mcp_result_content_bytes: usize,
}

struct Log {
    session: Id,
    project: Option<Arc<str>>,
    /// The calls that have no result yet, by their `toolCallId`.
    open: HashMap<String, Id>,
}

pub fn sources(host: &Host) -> Vec<Source> {
    records::sources(
        host,
        &super::home(host).join("session-state"),
        2,
        records::is_json_lines,
        read,
    )
}

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let mut log = Log { session: Id::of(path), project: None, open: HashMap::new() };
    records::each_line(records::open(host, path)?, records, |line, records| {
        log.add(&parse(line)?, records)
    })
}

impl Log {
    fn add(&mut self, event: &Event, records: &mut Records) -> Option<()> {
        let (id, at) = (Id::of(&event.id), records::time(Some(&event.timestamp))?);
        match &*event.r#type {
            "session.start" | "session.resume" => {
                let context = parse_part::<Start>(event.data)?.context;
                self.project = context.map(|context| records.text(&context.cwd));
            }
            "assistant.message" => {
                records.request(id, at);
                records.session(self.session, self.project.as_ref(), at);
            }
            "tool.execution_start" => {
                let start: Execution = parse_part(event.data)?;
                let server = start.mcp_config_server_name.or(start.mcp_server_name);
                if let Some((server, tool)) = server.zip(start.mcp_tool_name) {
                    let name = records.real_name(&server, &tool);
                    records.call(id, Call::new(name, self.project.as_ref(), at));
                    self.open.insert(start.tool_call_id.to_string(), id);
                }
            }
            "tool.execution_complete" if !self.open.is_empty() => {
                self.result(&parse_part(event.data)?, records)
            }
            other => {
                let family = other.split('.').next()?;
                return FAMILIES.split(' ').any(|known| known == family).then_some(());
            }
        }
        Some(())
    }

    fn result(&mut self, end: &Execution, records: &mut Records) {
        let Some(id) = self.open.remove(&*end.tool_call_id) else { return };
        let outcome = match end.error.as_ref().and_then(|error| error.code.as_deref()) {
            Some("denied" | "rejected") => Outcome::Denied,
            _ => end.success.map_or(Outcome::Unrecorded, |success| Outcome::of(!success)),
        };
        let telemetry = parse_part::<Telemetry>(end.tool_telemetry);
        records.result(
            id,
            outcome,
            telemetry.map(|telemetry| telemetry.metrics.mcp_result_content_bytes),
        );
    }
}
