//! A world file, and the machine that it describes. `docs/development.md` gives the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::outcome::Outcome;
use crate::support::Machine;

const DEFAULT_USER: u32 = 1000;

/// How a world spells the mock's address where `@REMOTE@` cannot stand, as in a URL pattern.
const REMOTE_ADDRESS: &str = "127.0.0.1:8765";

/// The start of an absolute path into a folder that belongs to the world and not to the system.
static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|file://|[^\w@.~*/}-])(/(?:etc|home|mnt|opt|root|srv|var)\b)").unwrap()
});

/// A major version that has a driver of its own, and that toolscore must tell from its files.
struct Successor {
    driver: &'static str,
    /// The harness's id, which is also its command.
    id: &'static str,
    package: &'static str,
}

const SUCCESSORS: &[Successor] =
    &[Successor { driver: "opencode-2", id: "opencode", package: "@opencode/cli" }];

impl Successor {
    /// Lays the release out as `npm install --global` does.
    fn install(&self, machine: &Machine, version: &str) {
        let Self { id, package, .. } = self;
        let folder = format!("/usr/local/lib/node_modules/{package}");
        let manifest = json!({"name": package, "version": version});
        machine.write_json(&format!("{folder}/package.json"), manifest);
        machine.script(&format!("{folder}/bin/{id}.exe"), "exit 1");
        machine.link(&format!("@BIN@/{id}"), &format!("{folder}/bin/{id}.exe"));
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct World {
    #[serde(skip)]
    pub name: String,
    harness: String,
    files: BTreeMap<String, Value>,
    links: BTreeMap<String, String>,
    git: Vec<String>,
    env: BTreeMap<String, String>,
    cwd: Option<String>,
    uid: Option<u32>,
    catalogues: BTreeMap<String, Value>,
    pub observed: Option<Outcome>,
}

impl World {
    pub fn all() -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/worlds");
        json_files(&folder).iter().map(|file| Self::read(&folder, file)).collect()
    }

    fn read(folder: &Path, file: &Path) -> Self {
        let name = file.strip_prefix(folder).unwrap().with_extension("").display().to_string();
        match serde_json::from_slice(&fs::read(file).unwrap()) {
            Ok(world) => Self { name, ..world },
            Err(error) => panic!("{name} is no world: {error}"),
        }
    }

    /// Runs toolscore in the world, and says where it leaves the recording.
    pub fn disagreements(&self) -> Vec<String> {
        let Some(recorded) = &self.observed else { return vec!["not recorded yet".to_owned()] };
        let machine = self.machine();
        let owner = format!("--host-owner={}", self.uid.unwrap_or(DEFAULT_USER));
        let harness = format!("--harness={}", self.harness_id());
        let launch = ["installed", "--launch", "--remote", "--allow-project", "--json"];
        let run = machine.run(&[&launch[..], &[&harness, &owner]].concat());
        match Outcome::of_run(&machine, &run, self.harness_id()) {
            Some(seen) => recorded.differences(&seen),
            None => vec![format!("no report (exit {}): {}", run.code, run.stderr.trim())],
        }
    }

    fn successor(&self) -> Option<&'static Successor> {
        SUCCESSORS.iter().find(|successor| successor.driver == self.harness)
    }

    fn harness_id(&self) -> &str {
        self.successor().map_or(&self.harness, |successor| successor.id)
    }

    fn machine(&self) -> Machine {
        let machine = Machine::new();
        if let Some((successor, recorded)) = self.successor().zip(self.observed.as_ref()) {
            successor.install(&machine, &recorded.version);
        }
        machine.env("USER", "dev").env("LANG", "C.UTF-8");
        for folder in &self.git {
            machine.git(folder);
        }
        for (path, content) in &self.files {
            match relocate_json(&machine, content) {
                Value::String(text) => machine.write(path, text),
                json => machine.write_json(path, json),
            };
        }
        for (path, target) in &self.links {
            machine.link(path, target);
        }
        for (tag, catalogue) in &self.catalogues {
            machine.catalogue(tag, catalogue);
        }
        for (name, value) in &self.env {
            machine.env(name, relocate(&machine, value));
        }
        machine.cwd(self.cwd.as_deref().unwrap_or("@PROJECT@"));
        machine
    }
}

fn json_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(children) => children.flat_map(|child| json_files(&child.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|end| end == "json") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// A world is recorded in a sandbox with its own `/`, and replayed below a temporary folder.
fn relocate(machine: &Machine, text: &str) -> String {
    let text = ABSOLUTE_PATH.replace_all(text, "${1}@ROOT@${2}");
    if !text.contains(REMOTE_ADDRESS) {
        return text.into_owned();
    }
    text.replace(REMOTE_ADDRESS, machine.lab().remote_url().trim_start_matches("http://"))
}

fn relocate_json(machine: &Machine, value: &Value) -> Value {
    match value {
        Value::String(text) => relocate(machine, text).into(),
        Value::Array(items) => items.iter().map(|item| relocate_json(machine, item)).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (relocate(machine, key), relocate_json(machine, member)))
            .collect(),
        other => other.clone(),
    }
}
