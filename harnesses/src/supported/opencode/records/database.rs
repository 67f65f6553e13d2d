//! Reads the tables of sessions, messages and parts. The same database holds sign-in tokens, in
//! tables that are never opened.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Connection, Row};

use super::{Conversation, Message};
use crate::host::Host;
use crate::model::record::{Id, Records};
use crate::reading::records::{MAX_RECORD_BYTES, SourceResult, conclude, parse};
use crate::reading::state_db;

type Conversations = HashMap<String, Conversation>;

/// A migrated database has the tables of both versions.
pub fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let open = |table| state_db::open(host, path, table);
    let (version_1, version_2) = (open("session"), open("session_v2"));
    if let Ok(database) = &version_1 {
        let conversations = conversations(database, "session", records)?;
        each_row(
            &open("message")?,
            "message",
            &conversations,
            records,
            |conversation, data, records| {
                let message: Message = parse(data)?;
                let is_reply = message.role.as_deref()? == "assistant";
                if is_reply { conversation.add_reply(&message, records) } else { Some(()) }
            },
        )?;
        each_row(&open("part")?, "part", &conversations, records, add_part)?;
    }
    if let Ok(database) = &version_2 {
        let conversations = conversations(database, "session_v2", records)?;
        let replies = "session_message WHERE type = 'assistant'";
        each_row(
            &open("session_message")?,
            replies,
            &conversations,
            records,
            |conversation, data, records| conversation.add_reply(&parse(data)?, records),
        )?;
        // The parts of a reply that is not finished are kept apart.
        if let Ok(parts) = open("session_part") {
            each_row(&parts, "session_part", &conversations, records, add_part)?;
        }
    }
    version_1.or(version_2).map(drop)
}

fn add_part(conversation: &Conversation, data: &[u8], records: &mut Records) -> Option<()> {
    conversation.add_part(&parse(data)?, records)
}

fn conversations(
    database: &Connection,
    table: &str,
    records: &mut Records,
) -> Result<Conversations, &'static str> {
    let conversation = |row: &Row| {
        let (id, is_subagent): (String, bool) = (row.get(0)?, row.get(1)?);
        let project = records.text(&row.get::<_, String>(2)?);
        let own_id = (!is_subagent).then(|| Id::of(&id));
        Ok((id, Conversation { id: own_id, project, created: row.get(3)?, tells_errors: true }))
    };
    let query = format!("SELECT id, parent_id IS NOT NULL, directory, time_created FROM {table}");
    database
        .prepare(&query)
        .and_then(|mut query| query.query_map([], conversation)?.collect())
        .map_err(state_db::cause)
}

/// Gives the `data` of each row to `add`, which returns `None` for one that it does not understand.
fn each_row(
    database: &Connection,
    rows: &str,
    conversations: &Conversations,
    records: &mut Records,
    add: impl Fn(&Conversation, &[u8], &mut Records) -> Option<()>,
) -> SourceResult {
    let query = format!(
        "SELECT session_id, iif(octet_length(data) <= {MAX_RECORD_BYTES}, data, NULL) FROM {rows}"
    );
    let mut query = database.prepare(&query).map_err(state_db::cause)?;
    let mut rows = query.query([]).map_err(state_db::cause)?;
    let (mut understood, mut passed_over) = (0, 0);
    while let Some(row) = rows.next().map_err(state_db::cause)? {
        let mut added = || {
            let conversation = conversations.get(row.get_ref(0).ok()?.as_str().ok()?)?;
            add(conversation, row.get_ref(1).ok()?.as_bytes().ok()?, records)
        };
        if added().is_some() { understood += 1 } else { passed_over += 1 }
    }
    conclude(records, understood, passed_over)
}
