//! The `state.vscdb` files of VS Code and its forks: SQLite databases of JSON values by key.
//!
//! They may be gigabytes large and open in a running editor. Only single keys are read, and nothing
//! is written or created, not even the side files that SQLite makes for a plain read-only open.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use serde_json::Value;
use url::Url;

use super::Reading;
use crate::document::{Diagnostic, Location, text_of};
use crate::host::Host;

const FILE_NAME: &str = "state.vscdb";
const MAX_VALUE_BYTES: i64 = 32 << 20;
const BUSY_TIMEOUT: Duration = Duration::from_millis(250);

/// The database that holds what applies to every workspace. `data` is the editor's `User` folder.
pub fn global(data: &Path) -> PathBuf {
    data.join("globalStorage").join(FILE_NAME)
}

/// A folder that the editor has opened.
#[derive(Clone)]
pub struct Workspace {
    pub folder: PathBuf,
    pub database: PathBuf,
}

/// `Err` stands for the records that cannot be read.
pub fn workspaces(host: &Host, data: &Path) -> impl Iterator<Item = Result<Workspace, Diagnostic>> {
    let listed = host.list(&data.join("workspaceStorage"));
    let fault = listed.as_ref().err().cloned().map(Err);
    let workspace = |storage: PathBuf| {
        let record = host.read_small(&storage.join("workspace.json"))?;
        let database = storage.join(FILE_NAME);
        record.map(|bytes| Some(Workspace { folder: folder_in(&bytes)?, database })).transpose()
    };
    listed.into_iter().flatten().filter_map(workspace).chain(fault)
}

fn folder_in(record: &[u8]) -> Option<PathBuf> {
    let record: Value = serde_json::from_str(&text_of(record)).ok()?;
    let uri = Url::parse(record["folder"].as_str()?).ok().filter(|uri| uri.scheme() == "file")?;
    uri.to_file_path().ok()
}

#[derive(Default)]
struct Workspaces {
    by_folder: HashMap<String, Workspace>,
    unreadable: Option<Diagnostic>,
}

/// The editor's record of the session's folder. If there is none, a record that cannot be read is
/// reported, since it may be the one.
pub fn workspace(reading: &mut Reading, data: &Path) -> Option<Workspace> {
    let host = reading.host;
    let all = host.cached(data, "workspaces", || {
        let mut all = Workspaces::default();
        for record in workspaces(host, data) {
            match record {
                Ok(workspace) => {
                    let folder = host.spelling(&host.files.real_path(&workspace.folder));
                    all.by_folder.entry(folder).or_insert(workspace);
                }
                Err(fault) => all.unreadable = Some(fault),
            }
        }
        all
    });
    let found = all.by_folder.get(&host.spelling(&host.cwd)).cloned();
    if let (None, Some(fault)) = (&found, &all.unreadable) {
        reading.unknown(fault);
    }
    found
}

/// The value of each key, where `*` stands for any text. A missing key or file gives null.
pub fn read<const N: usize>(
    host: &Host,
    file: &Path,
    keys: [&str; N],
) -> Result<[Value; N], Diagnostic> {
    let mut values = [const { Value::Null }; N];
    if !host.may_exist(file) {
        return Ok(values);
    }
    let filled = open(host, &host.files.real_path(file), "ItemTable").and_then(|database| {
        for (key, slot) in keys.into_iter().zip(&mut values) {
            *slot = value(&database, key)?;
        }
        Ok(())
    });
    filled.map(|()| values).map_err(|cause| unreadable(file, cause))
}

pub fn unreadable(file: &Path, cause: &str) -> Diagnostic {
    let fix = "Close the editor and try again, or look in its MCP settings";
    Diagnostic::unreadable(&Location::file(file), cause, fix)
}

/// How to read a database, by the side files that lie beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// There is no log, so the file holds everything.
    FileAlone,
    /// The editor may be running: read its log by its index, as one more reader.
    SharedIndex,
    /// A log without an index, as a copy leaves it: build the index in memory, and take no lock.
    PrivateIndex,
}

pub fn open(host: &Host, file: &Path, table: &str) -> Result<Connection, &'static str> {
    const UNREADABLE: &str = "it is not a regular file that you can read";
    let has = |ending: &str| {
        let mut side_file = file.as_os_str().to_owned();
        side_file.push(ending);
        let side_file = Path::new(&side_file);
        if host.exists(side_file) {
            host.files.openable(side_file).map(|_| true).ok_or("its log cannot be opened")
        } else {
            Ok(false)
        }
    };
    let path = host.files.openable(file).ok_or(UNREADABLE)?;
    // SQLite deletes a log that it finds beside an empty database.
    let is_empty = path.metadata().is_ok_and(|found| found.len() == 0);
    let access = match (has("-wal")? && !is_empty, has("-shm")?) {
        (false, _) => Access::FileAlone,
        (true, true) => Access::SharedIndex,
        (true, false) => Access::PrivateIndex,
    };
    let mut uri = Url::from_file_path(path).map_err(|()| UNREADABLE)?;
    uri.set_query(Some(match access {
        Access::FileAlone => "immutable=1",
        Access::SharedIndex => "readonly_shm=1",
        Access::PrivateIndex if cfg!(windows) => "vfs=win32-none",
        Access::PrivateIndex => "vfs=unix-none",
    }));
    let database = connect(uri.as_str(), access).map_err(cause)?;
    // A view of that name could run any query, an endless one included.
    let plain_table = "SELECT 1 FROM sqlite_schema \
                       WHERE name = ?1 AND type = 'table' AND rootpage > 0";
    let found = database.query_row(plain_table, [table], |_| Ok(())).optional().map_err(cause)?;
    found.map(|()| database).ok_or("it lacks the expected table")
}

fn connect(uri: &str, access: Access) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let database = Connection::open_with_flags(uri, flags)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    if access == Access::PrivateIndex {
        database.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(database)
}

fn value(database: &Connection, key: &str) -> Result<Value, &'static str> {
    // The inner query reads only the index of keys, however large the values are.
    let query = "SELECT CASE WHEN octet_length(value) > ?2 THEN NULL \
                             ELSE CAST(coalesce(value, 'null') AS BLOB) END \
                 FROM ItemTable WHERE key = (SELECT key FROM ItemTable WHERE key GLOB ?1)";
    let row =
        database.query_row(query, (key, MAX_VALUE_BYTES), |row| row.get::<_, Option<Vec<u8>>>(0));
    match row.optional().map_err(cause)? {
        None => Ok(Value::Null),
        Some(None) => Err("a value in it is over the size limit"),
        Some(Some(bytes)) => serde_json::from_slice(&bytes).or(Err("a value in it is not JSON")),
    }
}

/// SQLite's own messages may quote the file.
pub fn cause(error: rusqlite::Error) -> &'static str {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has locked it"
        }
        Some(ErrorCode::NotADatabase) => "it is not a SQLite database",
        Some(ErrorCode::DatabaseCorrupt) => "it is damaged, or was being written",
        Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => "it cannot be opened",
        _ => "it is not laid out as expected",
    }
}
