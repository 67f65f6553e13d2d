//! Keeps `--out` from replacing an input of the command or a harness's file.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clap::ArgMatches;
use harnesses::Host;
use harnesses::host::{Disk, Files, Memory, Metadata};

use super::host::HostArgs;
use crate::audit::files;
use crate::base::error::{Error, Result};
use crate::judge::policy::Policy;

/// How JSON, ndjson and SARIF reports start.
const REPORT_STARTS: [&str; 2] =
    ["{\"schema_version\"", "{\"$schema\":\"https://json.schemastore.org/sarif"];
/// A harness keeps a file in these folders, but so do other programs.
const SHARED_FOLDERS: [&str; 5] = [".github", ".config", "etc", "Application Support", "Roaming"];
const HEAD_BYTES: u64 = 64 << 10;

/// Call this before anything is read or launched. `command` holds the arguments of any subcommand.
pub fn check(command: &ArgMatches, host_args: &HostArgs) -> Result<()> {
    let named = |id| command.try_get_one::<PathBuf>(id).ok().flatten();
    let Some(out) = named("out").filter(|path| path.is_file()) else { return Ok(()) };
    let host = host_args.host(named("project").map_or(Path::new("."), PathBuf::as_path))?;
    let (real, head) = (host.files.real_path(out), head(out));
    let is_report = REPORT_STARTS.iter().any(|start| head.starts_with(start));
    let cause = if is_input(command, &host, &real, &head) {
        "it is an input of this command"
    } else if !is_report && is_config(command, &host, &host.resolve(out), &real, &head) {
        "it is a harness's file"
    } else {
        return Ok(());
    };
    let message = format!("will not replace {}: {cause}", out.display());
    Err(Error::new(message, "Give --out another name"))
}

/// The start of the file, without white space.
fn head(file: &Path) -> String {
    let mut bytes = Vec::new();
    _ = Disk::open(file).and_then(|(file, _)| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    harnesses::document::text_of(&bytes).split_whitespace().collect()
}

fn is_input(command: &ArgMatches, host: &Host, real: &Path, head: &str) -> bool {
    let real_path = |path: &Path| host.files.real_path(path);
    let values = |id: &str| command.try_get_raw(id).ok().flatten().into_iter().flatten();
    let ids = command.ids().map(clap::Id::as_str).filter(|id| *id != "out");
    // The words of `--server` name the server's own files.
    let words = ids.flat_map(values).flat_map(|value| {
        let words = value.to_str().into_iter().flat_map(|text| text.split(' '));
        words.map(AsRef::as_ref).chain([value])
    });
    let mut named = words.map(PathBuf::from).chain(Policy::find(host));
    let is_below = |id| values(id).any(|folder| real.starts_with(real_path(folder.as_ref())));
    named.any(|path| real_path(&path) == real)
        || is_below("source") && real.extension().is_some_and(|it| it == "py")
        || is_below("paths")
            && head.contains("\"toolscore_version\"")
            && head.contains("\"machine\":{")
}

fn is_config(command: &ArgMatches, host: &Host, as_named: &Path, real: &Path, head: &str) -> bool {
    let is_json = real.extension().is_some_and(|it| it == "json" || it == "jsonc");
    // Only an audit may read the user's configs. Other commands only work out where they would be.
    let audits = command.try_contains_id("launch").is_ok();
    let read = if audits { paths_asked_for(host, host.files.clone()) } else { Vec::new() };
    let usual = paths_asked_for(host, Arc::new(Memory::default()));
    let is_own_folder = |folder: &&Path| {
        !host.cwd.starts_with(folder)
            && !host.home.starts_with(folder)
            && !SHARED_FOLDERS.iter().any(|name| folder.ends_with(name))
    };
    let mut own_folders =
        usual.iter().flat_map(|path| path.ancestors().take(2)).filter(is_own_folder);
    !files::owners(as_named).is_empty()
        || is_json && head.contains("\"mcpServers\"")
        || read.iter().any(|path| host.files.real_path(path) == real)
        || own_folders.any(|folder| real.starts_with(host.files.real_path(folder)))
}

/// Every path that the harnesses' readers look at in `files`.
fn paths_asked_for(host: &Host, files: Arc<dyn Files>) -> Vec<PathBuf> {
    let recorder = Arc::new(Recorder { files, asked: Mutex::default() });
    let host = Host { files: recorder.clone(), ..host.clone() };
    harnesses::all().into_iter().for_each(|harness| drop(harness.setup(&host)));
    recorder.asked.lock().map(|asked| asked.clone()).unwrap_or_default()
}

struct Recorder {
    files: Arc<dyn Files>,
    asked: Mutex<Vec<PathBuf>>,
}

impl Recorder {
    fn record<'p>(&self, path: &'p Path) -> &'p Path {
        self.asked.lock().iter_mut().for_each(|asked| asked.push(path.to_owned()));
        path
    }
}

impl Files for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.read(self.record(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.files.metadata(self.record(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(self.record(folder))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.files.real_path(path)
    }

    fn openable(&self, path: &Path) -> Option<PathBuf> {
        self.files.openable(self.record(path))
    }
}
