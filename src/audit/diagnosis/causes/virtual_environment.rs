//! A Python server is started outside the environment that has its packages.

use crate::audit::diagnosis::{Diagnosis, Evidence, program};
use crate::base::shell::program_name;

const INTERPRETERS: [&str; 4] =
    [".venv/bin/python", "venv/bin/python", "env/bin/python", ".venv/Scripts/python.exe"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let line = evidence.failed_with(&["no module named"])?;
    let folder = process.working_folder(host);
    let script = program::script(process).map(|(_, script)| folder.join(script));
    let is_python = program_name(process.program()).starts_with("python");
    let script = script.or_else(|| evidence.program.clone().filter(|_| !is_python));
    let folders = script.iter().flat_map(|script| host.ancestors(script)).chain([folder.as_path()]);
    let mut interpreters = folders.flat_map(|folder| INTERPRETERS.map(|path| folder.join(path)));
    let unused =
        interpreters.find(|file| host.is_file(file) && Some(file) != evidence.program.as_ref());
    let (message, fix) = match unused {
        _ if evidence.runs(&["uvx", "pipx"]) => (
            "its package does not bring a module that it imports",
            "Pin an earlier release, or add the module's package with `--with`".to_owned(),
        ),
        _ if evidence.runs(&["uv"]) => (
            "uv runs it outside its project, or the project lacks a module",
            format!("Put `--directory` and the project's full path first in `{}`, or add the module there", evidence.arguments_key()),
        ),
        Some(file) => (
            "it lacks a module, and does not use the virtual environment beside it",
            format!("Start it with `{}`", file.display()),
        ),
        None => (
            "the Python that starts it lacks a module",
            "Install the server's packages for that Python, or give the full path of the one that has them".to_owned(),
        ),
    };
    Some(Diagnosis::fails(message, fix).shown_by(line))
}
