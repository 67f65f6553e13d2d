//! The calls in `projects/FOLDER/SESSION.jsonl`, and in the subagents' files beside or below it.
//!
//! A reply takes one line for each of its blocks, and a fork copies its history with the same ids.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::places::Places;
use crate::host::Host;
use crate::model::record::{Call, Id, MCP_PREFIX, Outcome, Records, Source, ToolName};
use crate::reading::records::{self, SourceResult, Text, parse, parse_part};

/// The types of line that hold no call of their own. Some repeat one.
const OTHER_TYPES: &str = "system summary progress mode permission-mode queue-operation last-prompt \
    file-history-snapshot custom-title ai-title tag agent-name agent-setting pr-link worktree-state \
    api-request api-request-blob api-request-route atis-latch call-started tools-used cost-state";
/// How a result starts if the server never got the call, in releases without `toolDenialKind`.
const REFUSALS: [&str; 4] = [
    "<tool_use_error>",
    "The user doesn't want to",
    "Claude requested permissions to use",
    "Permission to use",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct Line<'r> {
    r#type: Text<'r>,
    session_id: Option<Text<'r>>,
    timestamp: Option<Text<'r>>,
    cwd: Option<Text<'r>>,
    #[serde(default)]
    is_sidechain: bool,
    message: Option<&'r RawValue>,
    attachment: Option<&'r RawValue>,
    shape: Option<&'r RawValue>,
    tool_use_result: Option<&'r RawValue>,
    tool_denial_kind: Option<&'r RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Message<'r> {
    id: Option<Text<'r>>,
    model: Option<Text<'r>>,
    content: Vec<Block<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Block<'r> {
    #[serde(alias = "tool_use_id")]
    id: Option<Text<'r>>,
    name: Option<Text<'r>>,
    is_error: Option<bool>,
    content: Option<&'r RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct DeferredTools<'r> {
    r#type: Text<'r>,
    added_names: Vec<Text<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct RequestShape<'r> {
    tools: Vec<Block<'r>>,
}

#[derive(Default)]
struct Transcript {
    project: Option<Arc<str>>,
    /// The calls that have no result yet, by their `tool_use` id.
    open: HashMap<String, Id>,
    /// The tools that the next request is offered.
    offered: Option<Vec<String>>,
}

pub fn sources(host: &Host) -> Vec<Source> {
    let folders = [Places::of(host).config_dir, host.xdg_config_dir().join("claude")];
    let below = |folder: &Path| {
        records::sources(host, &folder.join("projects"), 6, records::is_json_lines, read)
    };
    folders.iter().flat_map(|folder| below(folder)).collect()
}

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let mut transcript = Transcript::default();
    records::each_line(records::open(host, path)?, records, |line, records| {
        let is_other_result = transcript.open.is_empty()
            && records::holds(line, r#""type":"tool_result""#)
            && !records::holds(line, r#""type":"assistant""#);
        if is_other_result { Some(()) } else { transcript.add(&parse(line)?, records) }
    })
}

impl Transcript {
    fn add(&mut self, line: &Line, records: &mut Records) -> Option<()> {
        match &*line.r#type {
            "assistant" => self.reply(line, records)?,
            "user" if !self.open.is_empty() => self.results(line, records),
            "user" => {}
            "attachment" => {
                let delta = parse_part::<DeferredTools>(line.attachment);
                let delta = delta.filter(|delta| &*delta.r#type == "deferred_tools_delta");
                delta.iter().for_each(|delta| self.offer(delta.added_names.iter()));
            }
            "api-request-shape" => {
                let tools = parse_part::<RequestShape>(line.shape).map(|shape| shape.tools);
                tools.iter().for_each(|tools| self.offer(tools.iter().flat_map(|tool| &tool.name)));
            }
            other => return OTHER_TYPES.split(' ').any(|known| known == other).then_some(()),
        }
        Some(())
    }

    fn offer<'n>(&mut self, names: impl Iterator<Item = &'n Text<'n>>) {
        let of_mcp = names.filter(|name| name.starts_with(MCP_PREFIX));
        self.offered.get_or_insert_default().extend(of_mcp.map(|name| name.to_string()));
    }

    fn reply(&mut self, line: &Line, records: &mut Records) -> Option<()> {
        let (message, at) =
            (parse_part::<Message>(line.message)?, records::time(line.timestamp.as_ref())?);
        // A shell command can move the session into a subfolder, which is still the same project.
        if let Some(cwd) = line.cwd.as_deref()
            && !self.project.as_deref().is_some_and(|project| Path::new(cwd).starts_with(project))
        {
            self.project = Some(records.text(cwd));
        }
        let session = Id::of(&line.session_id);
        // Claude Code writes its own error messages as replies of this model.
        if message.model.as_deref() != Some("<synthetic>") {
            records.request(Id::of(&message.id), at);
        }
        if !line.is_sidechain {
            records.session(session, self.project.as_ref(), at);
        }
        if let Some(names) = self.offered.take() {
            records.offer(session, names.iter().map(String::as_str));
        }
        for block in &message.content {
            let name = block.name.as_deref().filter(|name| name.starts_with(MCP_PREFIX));
            if let Some((name, own_id)) = name.zip(block.id.as_deref()) {
                let (id, name) =
                    (Id::of((own_id, &message.id)), ToolName::Prefixed(records.text(name)));
                records.call(id, Call::new(name, self.project.as_ref(), at));
                self.open.insert(own_id.to_owned(), id);
            }
        }
        Some(())
    }

    fn results(&mut self, line: &Line, records: &mut Records) {
        // A prompt's content is a string, and so does not parse.
        for block in
            parse_part::<Message>(line.message).into_iter().flat_map(|message| message.content)
        {
            let Some(id) = block.id.and_then(|id| self.open.remove(&*id)) else { continue };
            let is_error = block.is_error == Some(true);
            let is_denied =
                line.tool_denial_kind.is_some() || records::starts_with(block.content, &REFUSALS);
            let outcome =
                if is_error && is_denied { Outcome::Denied } else { Outcome::of(is_error) };
            records.result(id, outcome, records::size(line.tool_use_result.or(block.content)));
        }
    }
}
