//! Why a server cannot start, or did not, and what to do about it.

use std::path::Path;

use harnesses::Host;
use harnesses::model::entry::Entry;
use harnesses::model::launch::Process;
use harnesses::model::placeholder::is_name_character;

use super::config::Config;
use crate::mcp::catalog::Failed;

/// A reason why a server cannot start that can be found without starting it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    NoFolder,
    NoProgram,
    /// The program's name holds its arguments too.
    Unsplit,
}

/// Whether the program or the working folder depends on which project it is started in.
pub fn is_relative(host: &Host, process: &Process) -> bool {
    process.program_is_path(host.os) && !Path::new(process.program()).has_root()
        || process.folder.as_ref().is_some_and(|folder| !folder.has_root())
}

impl Obstacle {
    pub fn of(host: &Host, process: &Process) -> Option<Self> {
        let program = process.program();
        if !host.is_dir(&process.working_folder(host)) {
            Some(Self::NoFolder)
        } else if process.find_program(host).is_some() {
            None
        } else if program.contains(" -")
            || program.contains(' ') && !process.program_is_path(host.os)
        {
            Some(Self::Unsplit)
        } else {
            Some(Self::NoProgram)
        }
    }

    pub fn fix(self) -> &'static str {
        match self {
            Self::NoFolder => "Create the folder or correct `cwd`",
            Self::NoProgram => "Install it, correct the command, or remove the entry",
            Self::Unsplit => "Give the program and each argument as strings of their own",
        }
    }
}

/// The next step for an entry whose launch failed, where more is known than the server said.
pub fn fix_for(
    host: &Host,
    config: &Config,
    entry: &Entry,
    obstacle: Option<Obstacle>,
    failed: &Failed,
) -> Option<String> {
    let process = entry.process()?;
    if let Some(obstacle) = obstacle {
        return Some(obstacle.fix().to_owned());
    }
    let output = [&failed.stderr, &failed.cause].map(|text| text.as_str());
    let lines = output.iter().flat_map(|text| text.lines()).filter(|line| reports_missing(line));
    let words = lines.flat_map(|line| line.split(|c| !is_name_character(c)));
    let is_variable = |word: &str| word.contains('_') && !word.contains(char::is_lowercase);
    let not_passed = words.filter(|name| name.len() > 3 && process.env.get(name).is_none());
    let Some(name) = not_passed.clone().find(|name| host.env.get(name).is_some()) else {
        let name =
            not_passed.clone().find(|name| is_variable(name) && !name.starts_with("ERR_"))?;
        return Some(format!("Give the server `{name}`, in its entry's environment"));
    };
    let advice = config.harness.inheritance_advice(entry, name);
    Some(format!(
        "`{name}` is set here, but {} does not pass it on. {advice}",
        config.profile().name
    ))
}

fn reports_missing(line: &str) -> bool {
    const PHRASES: [&str; 8] = [
        "not set",
        "unset",
        "missing",
        "require",
        "must be",
        "please set",
        "not defined",
        "keyerror",
    ];
    let line = line.to_lowercase();
    PHRASES.iter().any(|phrase| line.contains(phrase))
}
