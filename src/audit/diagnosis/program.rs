//! What the file system shows of a server's program.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::document::{Fix, Operation, Patch};
use harnesses::host::{Disk, Os};
use harnesses::model::entry::Scope;
use harnesses::model::launch::Process;

use super::Evidence;
use crate::base::shell::{file_name, is_shell, program_name};

/// The systems read no more of a script's first line.
const FIRST_LINE_BYTES: u64 = 512;

pub const SOURCE_ENDINGS: [&str; 9] = ["js", "mjs", "cjs", "ts", "py", "rb", "php", "jar", "sh"];

/// The first line of a script, after its `#!`.
#[derive(Clone)]
pub struct Shebang {
    /// A path, or a name that `env` looks up.
    pub interpreter: String,
    pub ends_in_carriage_return: bool,
}

/// What a process would run.
#[derive(Clone, Default)]
pub struct Program {
    pub file: Option<PathBuf>,
    pub shebang: Option<Shebang>,
    pub lacks_interpreter: bool,
}

/// Looks each program up once, since most entries start with the same few, such as `npx`.
#[derive(Default)]
pub struct Programs(HashMap<Search, Program>);

/// All that a lookup depends on.
#[derive(PartialEq, Eq, Hash)]
struct Search {
    program: String,
    folder: Option<PathBuf>,
    variables: [Option<String>; 2],
}

impl Programs {
    pub fn find(&mut self, host: &Host, process: &Process) -> &Program {
        let search = Search {
            program: process.program().to_owned(),
            folder: process.folder.clone(),
            variables: ["PATH", "PATHEXT"].map(|name| process.env.get(name).map(str::to_owned)),
        };
        self.0.entry(search).or_insert_with(|| {
            let file = process.find_program(host);
            let shebang = file.as_ref().and_then(|file| Shebang::of(host, file));
            let lacks_interpreter = shebang
                .as_ref()
                .is_some_and(|line| find_beside(host, process, &line.interpreter).is_none());
            Program { file, shebang, lacks_interpreter }
        })
    }
}

impl Shebang {
    pub fn of(host: &Host, program: &Path) -> Option<Self> {
        let path = host.files.openable(program).filter(|_| host.os != Os::Windows)?;
        let mut start = Vec::with_capacity(FIRST_LINE_BYTES as usize);
        Disk::open(&path).ok()?.0.take(FIRST_LINE_BYTES).read_to_end(&mut start).ok()?;
        let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
        let (line, _) = text.split_once('\n')?;
        let is_own =
            |word: &&str| file_name(word) != "env" && !word.starts_with('-') && !word.contains('=');
        let interpreter = line.split_whitespace().find(is_own)?.to_owned();
        Some(Self { interpreter, ends_in_carriage_return: line.ends_with('\r') })
    }
}

/// The server's process, if its program cannot be found.
pub fn missing<'a>(evidence: &Evidence<'a>) -> Option<(&'a Host, &'a Process)> {
    evidence.local().filter(|_| evidence.program.file.is_none())
}

/// Where `process` would find another program.
pub fn find_beside(host: &Host, process: &Process, program: &str) -> Option<PathBuf> {
    Process { command_line: vec![program.into()], ..process.clone() }.find_program(host)
}

/// The index and the text of the script that an interpreter or a shell is given.
pub fn script(process: &Process) -> Option<(usize, &str)> {
    let program = program_name(process.program());
    let index = if process.words().nth(1) == Some("-jar") { 2 } else { 1 };
    let word =
        process.words().nth(index).filter(|word| !word.starts_with('-') && !word.contains('='))?;
    let interprets = ["node", "ruby", "php", "java", "tsx"].contains(&program.as_str())
        || program.starts_with("python")
        || is_shell(&program) && !["cmd", "powershell", "pwsh"].contains(&program.as_str());
    let is_source =
        word.rsplit_once('.').is_some_and(|(_, ending)| SOURCE_ENDINGS.contains(&ending));
    (interprets && is_source).then_some((index, word))
}

/// The fix that names the program by its full path.
///
/// A script that `env` starts also needs its interpreter, which lies beside it. And a file that
/// others share must not get one machine's path, so only the user's own entries get a patch.
pub fn full_path_fix(evidence: &Evidence, host: &Host, program: &Path) -> Fix {
    let (path, folder) = (program.to_string_lossy(), program.parent().unwrap_or(program));
    let text = format!("Write the program as `{path}`");
    let interpreter = Shebang::of(host, program).map(|line| line.interpreter);
    if interpreter.is_some_and(|name| !name.contains('/') && host.is_file(&folder.join(name))) {
        let search = format!("{}:/usr/local/bin:/usr/bin:/bin", folder.display());
        let (setting, key) = (evidence.assignment("PATH", search), evidence.launching().env_key);
        return format!("{text}, and put {setting} in `{key}`").into();
    }
    let is_own = matches!(evidence.entry.scope, Scope::User | Scope::Local);
    let is_installed = !program.starts_with(&host.cwd) || host.home.starts_with(&host.cwd);
    let at = evidence.word_at(0).filter(|_| is_own && is_installed);
    Fix::with(text, at.map(|at| Patch::at(at, Operation::Set(path.into()))))
}

/// A path as one word of a POSIX shell.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).map_or_else(|_| "FILE".to_owned(), Into::into)
}
