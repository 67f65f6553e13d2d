//! The script that an interpreter is given does not exist, at least from the working folder.

use std::path::Path;

use harnesses::host::normalize;
use harnesses::model::placeholder;
use harnesses::model::written::Field;

use crate::audit::diagnosis::{Diagnosis, Evidence, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let (index, script) = program::script(process)?;
    // An unexpanded placeholder has a finding of its own.
    if host.exists(&process.working_folder(host).join(script))
        || !placeholder::find_all(script).is_empty()
    {
        return None;
    }
    let intended_folder = evidence.entry.written.all(Field::Folder).next();
    let intended =
        intended_folder.map(|folder| normalize(&host.cwd.join(folder.text()).join(script)));
    let (message, fix) = match intended.filter(|file| host.exists(file)) {
        Some(file) => (
            format!("{} ignores `cwd`, so `{script}` is not found", evidence.harness_name()),
            format!("Write the full path, `{}`", file.display()),
        ),
        None if Path::new(script).has_root() => (
            format!("its script `{script}` does not exist"),
            "Correct the path, or build the server".to_owned(),
        ),
        None => (
            format!("its script `{script}` is not in the folder that it starts in"),
            "Write the script's full path, or build the server".to_owned(),
        ),
    };
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(index)))
}
