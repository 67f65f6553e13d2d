//! The calls in the rollout files below `sessions/` and `archived_sessions/`.
//!
//! A call is an `McpToolCall` item; in older releases an `mcp_tool_call_end` event; and in the oldest
//! only a `function_call`, which has no outcome. A later form replaces an earlier one with its id.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use ruzstd::decoding::StreamingDecoder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::host::Host;
use crate::model::record::{Call, Id, MCP_PREFIX, Outcome, Records, Source, ToolName};
use crate::reading::records::{self, SourceResult, Text, UNKNOWN_FORMAT, parse, parse_part};

const OTHER_TYPES: [&str; 2] = ["compacted", "inter_agent_communication_metadata"];
/// A local model may number its calls from zero in every turn, so a shorter id is not unique.
const UNIQUE_ID_LENGTH: usize = 16;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Line<'r> {
    r#type: Text<'r>,
    timestamp: Option<Text<'r>>,
    payload: Payload<'r>,
}

/// The fields that are needed, of every type of payload.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Payload<'r> {
    r#type: Option<Text<'r>>,
    id: Option<Text<'r>>,
    session_id: Option<Text<'r>>,
    cwd: Option<Text<'r>>,
    source: Option<&'r RawValue>,
    response_id: Option<Text<'r>>,
    call_id: Option<Text<'r>>,
    name: Option<Text<'r>>,
    namespace: Option<Text<'r>>,
    item: Option<&'r RawValue>,
    invocation: Option<&'r RawValue>,
    result: Option<&'r RawValue>,
    duration: Option<&'r RawValue>,
    info: Option<&'r RawValue>,
    state: Option<&'r RawValue>,
}

/// An `McpToolCall` item, or the `invocation` of an older event.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Item<'r> {
    r#type: Option<Text<'r>>,
    id: Option<Text<'r>>,
    server: Option<Text<'r>>,
    tool: Option<Text<'r>>,
    status: Option<Text<'r>>,
    result: Option<&'r RawValue>,
    duration: Option<&'r RawValue>,
}

#[derive(Deserialize, PartialEq, Default)]
struct Duration {
    secs: u64,
    nanos: u64,
}

#[derive(Deserialize)]
enum OldResult {
    Ok {
        #[serde(rename = "isError")]
        is_error: Option<bool>,
    },
    Err(IgnoredAny),
}

#[derive(Deserialize)]
struct WorldState {
    tools: HashMap<String, IgnoredAny>,
}

struct Rollout<'p> {
    path: &'p Path,
    /// The conversation, which for a subagent is its root's.
    session: Option<Id>,
    is_subagent: bool,
    project: Option<Arc<str>>,
    turn: usize,
    /// Newer releases repeat each usage record as a `token_count` event.
    has_usage_records: bool,
}

pub fn sources(host: &Host) -> Vec<Source> {
    let home = host.config_folder("CODEX_HOME", ".codex");
    let is_rollout = |name: &str| records::is_json_lines(name.trim_end_matches(".zst"));
    let below = |folder| records::sources(host, &home.join(folder), 4, is_rollout, read);
    ["sessions", "archived_sessions"].into_iter().flat_map(below).collect()
}

/// A call's output repeats what its item or event says.
const OUTPUT: &str = r#""type":"response_item","payload":{"type":"function_call_output""#;

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let mut rollout = Rollout {
        path,
        session: None,
        is_subagent: false,
        project: None,
        turn: 0,
        has_usage_records: false,
    };
    let add = |line: &[u8], records: &mut Records| {
        if records::holds(line, OUTPUT) { Some(()) } else { rollout.add(&parse(line)?, records) }
    };
    let file = records::open(host, path)?;
    match path.extension().is_some_and(|ending| ending == "zst") {
        true if host.exists(&path.with_extension("")) => Ok(()),
        true => {
            records::each_line(StreamingDecoder::new(file).or(Err(UNKNOWN_FORMAT))?, records, add)
        }
        false => records::each_line(file, records, add),
    }
}

impl Rollout<'_> {
    fn add(&mut self, line: &Line, records: &mut Records) -> Option<()> {
        let (payload, at) = (&line.payload, records::time(line.timestamp.as_ref())?);
        match (&*line.r#type, payload.r#type.as_deref().unwrap_or_default()) {
            // A subagent that inherits history has its parent's as a second one.
            ("session_meta", _) if self.session.is_none() => {
                self.session = Some(Id::of(payload.session_id.as_ref().or(payload.id.as_ref())));
                self.is_subagent =
                    payload.source.is_some_and(|source| source.get().contains("\"subagent\""));
                self.project = payload.cwd.as_ref().map(|cwd| records.text(cwd));
            }
            ("turn_context", _) => {
                self.turn += 1;
                self.project =
                    payload.cwd.as_ref().map(|cwd| records.text(cwd)).or(self.project.take());
            }
            ("world_state", _) => {
                if let Some((state, session)) =
                    parse_part::<WorldState>(payload.state).zip(self.session)
                {
                    records.offer(session, state.tools.keys().map(String::as_str));
                }
            }
            ("token_usage_record", _) => {
                self.has_usage_records = true;
                self.request(Id::of(&payload.response_id), at, records);
            }
            ("event_msg", "token_count") if !self.has_usage_records && payload.info.is_some() => {
                self.request(Id::of((self.session, payload.info?.get())), at, records);
            }
            ("event_msg", "item_completed") => {
                self.item(&parse_part(payload.item)?, at, records)?
            }
            ("event_msg", "mcp_tool_call_end") => self.end_event(payload, at, records)?,
            ("response_item", "function_call") => self.function_call(payload, at, records)?,
            ("session_meta" | "event_msg" | "response_item", _) => {}
            (other, _) => return OTHER_TYPES.contains(&other).then_some(()),
        }
        Some(())
    }

    fn request(&self, id: Id, at: Timestamp, records: &mut Records) {
        records.request(id, at);
        if let Some(session) = self.session.filter(|_| !self.is_subagent) {
            records.session(session, self.project.as_ref(), at);
        }
    }

    fn item(&self, item: &Item, at: Timestamp, records: &mut Records) -> Option<()> {
        if item.r#type.as_deref() != Some("McpToolCall") {
            return Some(());
        }
        let outcome = match item.status.as_deref()? {
            "completed" => Outcome::Succeeded,
            _ if item.result.is_none() => failure(item.duration),
            _ => Outcome::Failed,
        };
        let call = self.call_of(item, at, records)?.finished(outcome, records::size(item.result));
        records.call(self.id(item.id.as_deref()?), call);
        Some(())
    }

    fn end_event(&self, event: &Payload, at: Timestamp, records: &mut Records) -> Option<()> {
        let outcome = match parse_part(event.result)? {
            OldResult::Ok { is_error } => Outcome::of(is_error == Some(true)),
            OldResult::Err(_) => failure(event.duration),
        };
        let call = self.call_of(&parse_part(event.invocation)?, at, records)?;
        records.call(
            self.id(event.call_id.as_deref()?),
            call.finished(outcome, records::size(event.result)),
        );
        Some(())
    }

    fn function_call(&self, call: &Payload, at: Timestamp, records: &mut Records) -> Option<()> {
        let name = match call.namespace.as_deref() {
            Some(namespace) => {
                format!("{}__{}", namespace.trim_end_matches("__"), call.name.as_deref()?)
            }
            None => call.name.as_deref()?.to_owned(),
        };
        if name.starts_with(MCP_PREFIX) {
            let name = ToolName::Prefixed(records.text(&name));
            records.call(
                self.id(call.call_id.as_deref()?),
                Call::new(name, self.project.as_ref(), at),
            );
        }
        Some(())
    }

    fn call_of(&self, item: &Item, at: Timestamp, records: &mut Records) -> Option<Call> {
        let name = records.real_name(item.server.as_deref()?, item.tool.as_deref()?);
        Some(Call::new(name, self.project.as_ref(), at))
    }

    fn id(&self, call: &str) -> Id {
        Id::of((call, (call.len() < UNIQUE_ID_LENGTH).then_some((self.path, self.turn))))
    }
}

/// The outcome of a call without a result. One that took no time was never sent.
fn failure(duration: Option<&RawValue>) -> Outcome {
    if parse_part(duration) == Some(Duration::default()) {
        Outcome::Denied
    } else {
        Outcome::Failed
    }
}
