//! Reads the files of old releases: `session/PROJECT/ID.json`, `message/SESSION/ID.json` and
//! `part/MESSAGE/ID.json`.

use std::path::Path;

use serde::Deserialize;

use super::{Conversation, Message, Times};
use crate::host::Host;
use crate::model::record::{Id, Records, Source};
use crate::reading::records::{self, SourceResult, UNKNOWN_FORMAT, parse};

#[derive(Deserialize)]
struct Session {
    id: String,
    #[serde(rename = "parentID")]
    parent_id: Option<String>,
    directory: String,
    time: Times,
}

/// One source for each session.
pub fn sources(host: &Host, storage: &Path) -> Vec<Source> {
    records::sources(host, &storage.join("session"), 2, |name| name.ends_with(".json"), read)
}

fn read(host: &Host, path: &Path, records: &mut Records) -> SourceResult {
    let session: Session = parse(&records::document(host, path)?).ok_or(UNKNOWN_FORMAT)?;
    let conversation = Conversation {
        id: session.parent_id.is_none().then(|| Id::of(&session.id)),
        project: records.text(&session.directory),
        created: session.time.created.unwrap_or_default(),
        tells_errors: false,
    };
    let storage = path.ancestors().nth(3).ok_or(UNKNOWN_FORMAT)?;
    let children = |kind: &str, parent: &Path| {
        let folder = storage.join(kind).join(parent.file_stem().unwrap_or_default());
        host.list(&folder).or(Err("its messages cannot be read"))
    };
    let bytes = |file: &Path| records::document(host, file).unwrap_or_default();
    for file in children("message", path)? {
        let added =
            parse::<Message>(&bytes(&file)).and_then(|message| match message.role.as_deref()? {
                "assistant" => conversation.add_reply(&message, records),
                _ => Some(()),
            });
        records.passed_over += usize::from(added.is_none());
        for part in children("part", &file)? {
            let added = parse(&bytes(&part)).and_then(|part| conversation.add_part(&part, records));
            records.passed_over += usize::from(added.is_none());
        }
    }
    Ok(())
}
