//! A temporary root folder, its variables, and the way to run toolscore in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;

use super::{Lab, Run};

const FOLDERS: [(&str, &str); 3] =
    [("@HOME@", "home/dev"), ("@PROJECT@", "srv/project"), ("@BIN@", "usr/local/bin")];

pub struct Machine {
    lab: Lab,
    root: PathBuf,
    env: Mutex<BTreeMap<String, String>>,
    cwd: Mutex<PathBuf>,
    _cleanup: TempDir,
}

impl Machine {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("machine-").unwrap();
        let root = folder.path().canonicalize().unwrap();
        // Windows puts `\\?\` before a canonical path, and no user's config has that.
        let root = PathBuf::from(root.to_str().unwrap().trim_start_matches(r"\\?\"));
        let machine = Self {
            lab: Lab::new(root.join("lab")),
            env: Mutex::default(),
            cwd: Mutex::default(),
            root,
            _cleanup: folder,
        };
        for (name, _) in FOLDERS {
            machine.mkdir(name);
        }
        machine.env("HOME", "@HOME@").env("PATH", "@BIN@:/usr/bin:/bin").cwd("@PROJECT@");
        #[cfg(windows)]
        machine.set_windows_variables();
        machine
    }

    /// Programs do not start without `SystemRoot`.
    #[cfg(windows)]
    fn set_windows_variables(&self) {
        let system = std::env::var("SystemRoot").unwrap();
        let own = |path: &str| self.path(path).to_str().unwrap().replace('/', "\\");
        self.env("PATH", format!(r"{};{system}\System32", own("@BIN@")))
            .env("ComSpec", format!(r"{system}\System32\cmd.exe"))
            .env("SystemRoot", system)
            .env("PATHEXT", ".COM;.EXE;.BAT;.CMD")
            .env("USERPROFILE", own("@HOME@"))
            .env("APPDATA", own("@HOME@/AppData/Roaming"))
            .env("LOCALAPPDATA", own("@HOME@/AppData/Local"))
            .unset("HOME");
    }

    /// Sets a variable for later runs.
    pub fn env(&self, name: &str, value: impl AsRef<str>) -> &Self {
        let value = self.fill(value.as_ref());
        self.env.lock().unwrap().insert(name.to_owned(), value);
        self
    }

    pub fn unset(&self, name: &str) -> &Self {
        self.env.lock().unwrap().remove(name);
        self
    }

    /// Creates a folder and starts later runs in it.
    pub fn cwd(&self, folder: &str) -> &Self {
        *self.cwd.lock().unwrap() = self.path(folder);
        self.mkdir(folder)
    }

    /// Where a path of the machine really is. `/etc/x` lies below the root.
    pub fn path(&self, path: &str) -> PathBuf {
        let filled = self.fill(path);
        if Path::new(&filled).starts_with(&self.root) {
            return filled.into();
        }
        self.root.join(filled.trim_start_matches('/'))
    }

    /// Replaces the placeholders.
    pub fn fill(&self, text: &str) -> String {
        if text.contains("@REMOTE@") {
            self.lab.remote_url();
        }
        let replace = |text: String, (name, place): (&str, String)| text.replace(name, &place);
        self.places().into_iter().fold(text.to_owned(), replace)
    }

    /// Puts the placeholders back, which makes output the same from run to run.
    pub fn unfill(&self, text: &str) -> String {
        let replace = |text: String, (name, place): (&str, String)| text.replace(&place, name);
        // A report for Windows has backslashes, which JSON doubles.
        let text = if cfg!(windows) { text.replace(r"\\", "/") } else { text.to_owned() };
        self.places().into_iter().fold(text, replace)
    }

    /// The root comes last, since the other paths contain it.
    fn places(&self) -> Vec<(&'static str, String)> {
        let folders = FOLDERS.map(|(name, folder)| (name, self.root.join(folder)));
        let others = [("@SERVER@", self.lab.program()), ("@ROOT@", self.root.clone())];
        let paths = folders.into_iter().chain(others);
        let remote = self.lab.running_remote_url().map(|url| ("@REMOTE@", url.to_owned()));
        // Windows takes forward slashes too, and they need no escape in JSON or TOML.
        let text = |path: PathBuf| path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
        paths.map(|(name, path)| (name, text(path))).chain(remote).collect()
    }

    pub fn lab(&self) -> &Lab {
        &self.lab
    }

    /// Sets what the mock serves under a tag. Other tags serve three note tools.
    pub fn catalogue(&self, tag: &str, catalogue: impl Serialize) -> &Self {
        self.write_json(&format!("/lab/catalogues/{tag}.json"), catalogue)
    }

    /// The tags that were started or listed, sorted, each once. [`Lab::contacts`] has the details.
    pub fn started(&self) -> Vec<String> {
        let tag_of = |contact: &Value| contact["tag"].as_str().unwrap().to_owned();
        let mut tags: Vec<String> = self.lab.contacts().iter().map(tag_of).collect();
        tags.sort();
        tags.dedup();
        tags
    }

    /// Runs toolscore to its end. Pass `--home @HOME@` to audit the home as someone else's.
    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// The same with text on stdin.
    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        self.write("/lab/input", input);
        let input = fs::File::open(self.path("/lab/input")).unwrap();
        self.command(args).stdin(input).output().unwrap().into()
    }

    /// toolscore, ready to spawn, for tests that send signals or talk to it.
    pub fn command(&self, args: &[&str]) -> Command {
        let (flags, rest) = args.split_at(args.iter().take_while(|arg| **arg != "--").count());
        // On macOS too, a machine has the folders of Linux unless its test asks for others.
        let has_os = flags.iter().any(|flag| flag.starts_with("--host-os"));
        let os = (cfg!(target_os = "macos") && !has_os).then_some(&"--host-os=linux");
        let args = flags.iter().chain(&["--system-root", "@ROOT@"]).chain(os).chain(rest);
        let mut command = self.program(env!("CARGO_BIN_EXE_toolscore"));
        command.args(args.map(|arg| self.fill(arg)));
        command
    }

    /// Any program, with the machine's variables and no others, no stdin, and piped output.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(self.fill(program));
        command.env_clear().envs(self.env.lock().unwrap().iter());
        command.current_dir(self.cwd.lock().unwrap().as_path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}
