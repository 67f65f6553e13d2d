//! A Python server is started outside the environment that has its packages.

use harnesses::Host;

use crate::audit::diagnosis::{Diagnosis, Evidence, program};
use crate::base::shell::program_name;

const INTERPRETERS: [&str; 4] =
    [".venv/bin/python", "venv/bin/python", "env/bin/python", ".venv/Scripts/python.exe"];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let line = evidence.failed_with(&["no module named"])?;
    if is_on_withheld_path(evidence, host, line.as_str()) {
        let harness = evidence.harness_name();
        let message =
            format!("it needs a module in `PYTHONPATH`, which {harness} does not pass on");
        let fix = evidence.harness.inheritance_advice(evidence.entry, &["PYTHONPATH"]);
        return Some(Diagnosis::fails(message, fix).shown_by(line));
    }
    let folder = process.working_folder(host);
    let script = program::script(process).map(|(_, script)| folder.join(script));
    let is_python = program_name(process.program()).starts_with("python");
    let script = script.or_else(|| evidence.program.file.clone().filter(|_| !is_python));
    let folders = script.iter().flat_map(|script| host.ancestors(script)).chain([folder.as_path()]);
    let mut interpreters = folders.flat_map(|folder| INTERPRETERS.map(|path| folder.join(path)));
    let unused = interpreters
        .find(|file| host.is_file(file) && Some(file) != evidence.program.file.as_ref());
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

/// Whether the module that `line` names lies on a `PYTHONPATH` that the server does not get.
fn is_on_withheld_path(evidence: &Evidence, host: &Host, line: &str) -> bool {
    let search = host.env.get("PYTHONPATH").filter(|_| evidence.withholds("PYTHONPATH"));
    let module = line.split('\'').nth(1).and_then(|name| name.split('.').next());
    search.zip(module).is_some_and(|(search, module)| {
        let mut places =
            std::env::split_paths(search).map(|folder| host.resolve(folder).join(module));
        places.any(|place| host.is_dir(&place) || host.is_file(&place.with_extension("py")))
    })
}
