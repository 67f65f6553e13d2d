//! The calls in OpenCode's records: a database, or before that one file for each message and part.
//!
//! A fork, an import and the migration to version 2 all copy rows under new ids. What stays is a
//! call's own id and the times.

mod database;
mod files;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::state::data_folder;
use crate::host::Host;
use crate::model::record::{Call, Id, Outcome, Records, Source, ToolName};
use crate::reading::records::{self, Text, parse_part};

const REFUSALS: [&str; 3] =
    ["The user rejected permission", "The user has specified a rule", "No tool named"];

/// A message. In version 2 it holds its parts.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Message<'r> {
    role: Option<Text<'r>>,
    time: Times,
    #[serde(default)]
    content: Vec<Part<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Part<'r> {
    r#type: Text<'r>,
    #[serde(alias = "name")]
    tool: Option<Text<'r>>,
    id: Option<Text<'r>>,
    #[serde(rename = "callID")]
    call_id: Option<Text<'r>>,
    state: Option<&'r RawValue>,
    time: Option<Times>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct State<'r> {
    status: Text<'r>,
    time: Option<Times>,
    #[serde(alias = "content")]
    output: Option<&'r RawValue>,
    /// A text in version 1, and a [`Failure`] in version 2.
    error: Option<&'r RawValue>,
    metadata: Option<&'r RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct Failure<'r> {
    r#type: Text<'r>,
    message: Option<&'r RawValue>,
}

/// What a script in code mode called.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'r"))]
struct Script<'r> {
    tool_calls: Vec<ScriptCall<'r>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'r"))]
struct ScriptCall<'r> {
    tool: Text<'r>,
    status: Text<'r>,
}

#[derive(Deserialize, Clone, Copy, Hash)]
struct Times {
    #[serde(alias = "start")]
    created: Option<i64>,
    completed: Option<i64>,
}

/// The conversation that a message or a part belongs to.
struct Conversation {
    /// `None` for a subagent.
    id: Option<Id>,
    project: Arc<str>,
    created: i64,
    /// Old releases store a tool's error as a success.
    tells_errors: bool,
}

pub fn sources(host: &Host) -> Vec<Source> {
    let folder = data_folder(host);
    let is_database = |name: &str| name.starts_with("opencode") && name.ends_with(".db");
    let mut sources = records::sources(host, &folder, 1, is_database, database::read);
    let named = host.config_var("OPENCODE_DB").map(|file| folder.join(file));
    let named =
        named.filter(|path| host.exists(path) && sources.iter().all(|known| known.path != *path));
    sources.extend(named.map(|path| Source { path, reader: database::read }));
    sources.extend(files::sources(host, &folder.join("storage")));
    sources
}

impl Conversation {
    fn add_reply(&self, message: &Message, records: &mut Records) -> Option<()> {
        let at = records::from_milliseconds(message.time.created?)?;
        records.request(Id::of(message.time), at);
        if let Some(id) = self.id {
            records.session(id, Some(&self.project), at);
        }
        message.content.iter().try_for_each(|part| self.add_part(part, records))
    }

    fn add_part(&self, part: &Part, records: &mut Records) -> Option<()> {
        if &*part.r#type != "tool" {
            return Some(());
        }
        let (tool, state) = (part.tool.as_deref()?, parse_part::<State>(part.state)?);
        // A call that still waits for its input has no time.
        let Some(started) = part.time.or(state.time).and_then(|time| time.created) else {
            return Some(());
        };
        let (own_id, at) =
            (part.call_id.as_ref().or(part.id.as_ref())?, records::from_milliseconds(started)?);
        // A copied call may have been made in another project.
        let project = (started >= self.created).then_some(&self.project);
        let mut add = |index: Option<usize>, name: &str, outcome, bytes| {
            let call = Call::new(ToolName::Joined(records.text(name)), project, at);
            records.call(Id::of((own_id, started, index)), call.finished(outcome, bytes));
        };
        if let Some(script) = parse_part::<Script>(state.metadata) {
            for (index, call) in script.tool_calls.iter().enumerate() {
                add(Some(index), &call.tool, self.outcome(&call.status, None), None);
            }
        } else if tool.contains('_') {
            add(None, tool, self.outcome(&state.status, state.error), records::size(state.output));
        }
        Some(())
    }

    fn outcome(&self, status: &str, error: Option<&RawValue>) -> Outcome {
        let is_refusal = |failure: Failure| {
            failure.r#type.starts_with("permission.")
                || records::starts_with(failure.message, &REFUSALS)
        };
        match status {
            "completed" if self.tells_errors => Outcome::Succeeded,
            "error"
                if records::starts_with(error, &REFUSALS)
                    || parse_part(error).is_some_and(is_refusal) =>
            {
                Outcome::Denied
            }
            "error" => Outcome::Failed,
            _ => Outcome::Unrecorded,
        }
    }
}
