//! The calls in `sessions/FOLDER/SESSION.jsonl`. A fork copies every line below a new header.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::settings::agent_folder;
use crate::host::Host;
use crate::model::record::{Call, Id, MCP_PREFIX, Outcome, Records, Source, ToolName};
use crate::reading::records::{self, SourceResult, Text, parse, parse_part};

const OTHER_TYPES: &str = "model_change thinking_level_change compaction branch_summary custom \
    custom_message label session_info usage";
const REFUSALS: [&str; 1] = ["Tool execution was blocked"];

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Line<'r> {
    r#type: Text<'r>,
    id: Text<'r>,
    timestamp: Text<'r>,
    cwd: Option<Text<'r>>,
    message: Option<Message<'r>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct Message<'r> {
    role: Text<'r>,
    tool_name: Option<Text<'r>>,
    content: Option<&'r RawValue>,
    details: Option<&'r RawValue>,
    is_error: Option<bool>,
    /// Missing where the tool never ran.
    duration_ms: Option<f64>,
    nested_calls: Option<NestedCalls<'r>>,
    sections: Option<Sections<'r>>,
    #[serde(default)]
    tools_added: Vec<Named<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct RealNames<'r> {
    server: Text<'r>,
    tool: Text<'r>,
}

/// What a script called.
#[derive(Deserialize)]
struct NestedCalls<'r> {
    #[serde(borrow)]
    calls: Vec<Named<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Named<'r> {
    name: Text<'r>,
    status: Option<Text<'r>>,
    error: Option<&'r RawValue>,
}

#[derive(Deserialize)]
struct Sections<'r> {
    /// Has a line `- mcp__SERVER` for each server whose tools are looked up.
    #[serde(borrow)]
    codemode: Option<Text<'r>>,
}

struct Session {
    id: Id,
    project: Option<Arc<str>>,
    started_at: Timestamp,
}

pub fn sources(host: &Host) -> Vec<Source> {
    let moved = host.config_path("PI_CODING_AGENT_SESSION_DIR");
    let folders = [agent_folder(host).join("sessions")].into_iter().chain(moved);
    folders
        .flat_map(|folder| records::sources(host, &folder, 2, records::is_json_lines, read))
        .collect()
}

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let mut session = Session { id: Id::of(path), project: None, started_at: Timestamp::MIN };
    records::each_line(records::open(host, path)?, records, |line, records| {
        session.add(&parse(line)?, records)
    })
}

impl Session {
    fn add(&mut self, line: &Line, records: &mut Records) -> Option<()> {
        let at = records::time(Some(&line.timestamp))?;
        match (&*line.r#type, &line.message) {
            ("session", _) => {
                let project = line.cwd.as_ref().map(|cwd| records.text(cwd));
                *self = Self { id: Id::of(&line.id), project, started_at: at };
            }
            ("message", Some(message)) => match &*message.role {
                "assistant" => {
                    records.request(Id::of((&line.id, at)), at);
                    records.session(self.id, self.project.as_ref(), at);
                }
                "toolResult" => self.calls(message, &line.id, at, records),
                "system" => {
                    let listing =
                        message.sections.as_ref().and_then(|sections| sections.codemode.as_deref());
                    let words = listing
                        .unwrap_or_default()
                        .split(|c: char| !c.is_alphanumeric() && c != '_');
                    records.offer(
                        self.id,
                        words.chain(message.tools_added.iter().map(|tool| &*tool.name)),
                    );
                }
                _ => {}
            },
            (other, _) => return OTHER_TYPES.split(' ').any(|known| known == other).then_some(()),
        }
        Some(())
    }

    fn calls(&self, result: &Message, line: &str, at: Timestamp, records: &mut Records) {
        // A copied call may have been made in another project.
        let project = self.project.as_ref().filter(|_| at >= self.started_at);
        if let Some(exposed) =
            result.tool_name.as_deref().filter(|name| name.starts_with(MCP_PREFIX))
        {
            let name = match parse_part::<RealNames>(result.details) {
                Some(names) => records.real_name(&names.server, &names.tool),
                None => ToolName::Prefixed(records.text(exposed)),
            };
            let outcome = match Outcome::of(result.is_error == Some(true)) {
                Outcome::Failed if result.duration_ms.is_none() => Outcome::Denied,
                outcome => outcome,
            };
            let call =
                Call::new(name, project, at).finished(outcome, records::size(result.content));
            records.call(Id::of((line, at)), call);
        }
        let nested = result.nested_calls.iter().flat_map(|nested| &nested.calls).enumerate();
        for (index, call) in nested.filter(|(_, call)| call.name.starts_with(MCP_PREFIX)) {
            let outcome = match records::starts_with(call.error, &REFUSALS) {
                true => Outcome::Denied,
                false => Outcome::of(call.status.as_deref() != Some("ok")),
            };
            let name = ToolName::Prefixed(records.text(&call.name));
            records.call(
                Id::of((line, at, index)),
                Call::new(name, project, at).finished(outcome, None),
            );
        }
    }
}
