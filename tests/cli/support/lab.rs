//! A machine's own mock server, and what it wrote down.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use serde_json::Value;

use super::files::install_program;

const MOCK_SERVER: &str = env!("CARGO_BIN_EXE_mock-server");

pub struct Lab {
    folder: PathBuf,
    remote: OnceLock<Remote>,
}

impl Lab {
    pub(super) fn new(folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).unwrap();
        let lab = Self { folder, remote: OnceLock::new() };
        if fs::hard_link(MOCK_SERVER, lab.program()).is_err() {
            install_program(Path::new(MOCK_SERVER), &lab.program());
        }
        lab
    }

    pub fn program(&self) -> PathBuf {
        self.folder.join("mock-server").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Starts the HTTP server on first use.
    pub fn remote_url(&self) -> &str {
        &self.remote.get_or_init(|| Remote::start(&self.program())).url
    }

    pub(super) fn running_remote_url(&self) -> Option<&str> {
        self.remote.get().map(|remote| remote.url.as_str())
    }

    /// In order: `{tag, args, cwd, env, pid}` for each start on stdio, and `{tag, path, headers}`
    /// for each `tools/list` over HTTP.
    pub fn contacts(&self) -> Vec<Value> {
        self.log("contacts.jsonl")
    }

    /// The last contact under a tag, which must have had one.
    pub fn contact(&self, tag: &str) -> Value {
        let last = self.contacts().into_iter().rfind(|contact| contact["tag"] == tag);
        last.unwrap_or_else(|| panic!("{tag} was never contacted"))
    }

    /// Every JSON-RPC message received under a tag, in order.
    pub fn messages(&self, tag: &str) -> Vec<Value> {
        let records = self.log("messages.jsonl").into_iter();
        records.filter(|line| line["tag"] == tag).map(|mut line| line["message"].take()).collect()
    }

    pub fn methods(&self, tag: &str) -> Vec<String> {
        let messages = self.messages(tag);
        messages.iter().filter_map(|message| message["method"].as_str()).map(Into::into).collect()
    }

    fn log(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        // A running server may be halfway through the last line.
        let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

struct Remote {
    process: Child,
    url: String,
}

impl Remote {
    fn start(program: &Path) -> Self {
        let mut command = Command::new(program);
        command.arg("--http").env_clear().stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, url: first_line.expect("the mock prints its URL").unwrap() }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
