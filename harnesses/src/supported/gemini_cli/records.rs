//! The calls in `tmp/PROJECT/chats/`: lines of JSON, or in older releases one document a session.
//!
//! A message is written again at each change, and an import or an upgrade copies it with the same
//! ids. Compaction's edits remove real calls, so they are not applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::places::Places;
use super::trust;
use crate::host::{Host, file_name};
use crate::model::record::{Call, Id, Outcome, Records, Source};
use crate::reading::records::{self, SourceResult, Text, UNKNOWN_FORMAT, parse};

const OTHER_TYPES: [&str; 4] = ["user", "info", "warning", "error"];
const REFUSALS: [&str; 2] = ["Tool execution denied by policy", "Tool execution for"];

/// A session's header, a message or an edit.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct Record<'r> {
    session_id: Option<Text<'r>>,
    project_hash: Option<Text<'r>>,
    kind: Option<Text<'r>>,
    #[serde(default)]
    messages: Vec<Record<'r>>,
    r#type: Option<Text<'r>>,
    id: Option<Text<'r>>,
    timestamp: Option<Text<'r>>,
    tokens: Option<IgnoredAny>,
    tool_calls: Option<Vec<ToolCall<'r>>>,
    #[serde(rename = "$set", alias = "$patch", alias = "$rewindTo")]
    edit: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct ToolCall<'r> {
    id: Text<'r>,
    /// `TOOL (SERVER MCP Server)`, with the real names.
    display_name: Option<Text<'r>>,
    status: Text<'r>,
    result_display: Option<&'r RawValue>,
}

#[derive(Deserialize)]
struct ProjectList {
    projects: HashMap<PathBuf, IgnoredAny>,
}

struct Chat<'h> {
    host: &'h Host,
    path: &'h Path,
    /// `None` for a subagent.
    session: Option<Id>,
    project: Option<Arc<str>>,
}

pub fn sources(host: &Host) -> Vec<Source> {
    let in_sandbox = host.home.join(".cache/.gemini");
    let projects = [Places::of(host).user, in_sandbox].map(|folder| host.list(&folder.join("tmp")));
    let is_chat = |name: &str| records::is_json_lines(name) || name.ends_with(".json");
    let chats = |project: PathBuf| records::sources(host, &project.join("chats"), 2, is_chat, read);
    projects.into_iter().flatten().flatten().flat_map(chats).collect()
}

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let mut chat = Chat { host, path, session: None, project: None };
    let mut add = |record: &[u8], records: &mut Records| chat.add(&parse(record)?, records);
    match records::is_json_lines(&file_name(path)) {
        true => records::each_line(records::open(host, path)?, records, add),
        false => add(&records::document(host, path)?, records).ok_or(UNKNOWN_FORMAT),
    }
}

impl Chat<'_> {
    fn add(&mut self, record: &Record, records: &mut Records) -> Option<()> {
        match (&record.session_id, record.r#type.as_deref()) {
            (_, Some("gemini")) => self.reply(record, records),
            (_, Some(other)) => OTHER_TYPES.contains(&other).then_some(()),
            (Some(id), None) => {
                self.session = (record.kind.as_deref() != Some("subagent")).then(|| Id::of(id));
                self.project =
                    self.project(record.project_hash.as_deref()?).map(|path| records.text(&path));
                for message in &record.messages {
                    records.passed_over += usize::from(self.add(message, records).is_none());
                }
                Some(())
            }
            (None, None) => record.edit.map(drop),
        }
    }

    fn reply(&self, message: &Record, records: &mut Records) -> Option<()> {
        let at = records::time(message.timestamp.as_ref())?;
        if message.tokens.is_some() {
            records.request(Id::of(&message.id), at);
        }
        if let Some(session) = self.session {
            records.session(session, self.project.as_ref(), at);
        }
        for call in message.tool_calls.iter().flatten() {
            let names =
                call.display_name.as_deref().and_then(|name| name.strip_suffix(" MCP Server)"));
            let Some((tool, server)) = names.and_then(|names| names.split_once(" (")) else {
                continue;
            };
            let outcome = match &*call.status {
                "success" => Outcome::Succeeded,
                "cancelled" => Outcome::Denied,
                "error" if records::starts_with(call.result_display, &REFUSALS) => Outcome::Denied,
                "error" => Outcome::Failed,
                _ => Outcome::Unrecorded,
            };
            let made = Call::new(records.real_name(server, tool), self.project.as_ref(), at);
            records
                .call(Id::of(&call.id), made.finished(outcome, records::size(call.result_display)));
        }
        Some(())
    }

    /// A session holds only a hash of its folder. Newer releases note the folder beside the chats.
    fn project(&self, hash: &str) -> Option<String> {
        let (host, places) = (self.host, Places::of(self.host));
        let beside = self.path.ancestors().find(|folder| folder.ends_with("chats"))?;
        let noted = host.read_text(&beside.with_file_name(".project_root"));
        noted.map(|text| text.trim().to_owned()).or_else(|| {
            let listed = host.read_text(&places.user.join("projects.json"));
            let listed = listed.and_then(|text| parse::<ProjectList>(text.as_bytes()));
            let listed = listed.into_iter().flat_map(|list| list.projects.into_keys());
            let known = listed.chain(trust::listed_folders(&places)).chain([host.cwd.clone()]);
            let mut known = known.map(|folder| folder.to_string_lossy().into_owned());
            known.find(|folder| hex::encode(Sha256::digest(folder)) == hash)
        })
    }
}
