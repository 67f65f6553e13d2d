//! The working folder does not exist.

use harnesses::model::written::Field;

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let at = evidence.entry.written.all(Field::Folder).next().map(|folder| &folder.at);
    (process.folder.is_some() && !host.is_dir(&process.working_folder(host))).then(|| {
        let fix = "Create the folder or correct `cwd`";
        Diagnosis::cannot_start("its working folder does not exist", fix).at(at)
    })
}
