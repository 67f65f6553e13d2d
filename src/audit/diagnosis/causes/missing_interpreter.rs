//! The interpreter that a script's first line names cannot be found.

use super::off_path;
use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::base::prose::is_safe_to_paste;

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    let program = &evidence.program;
    let name = &program.shebang.as_ref().filter(|_| program.lacks_interpreter)?.interpreter;
    let is_path = name.contains('/');
    let elsewhere = if is_path { None } else { off_path::find(host, process, name) };
    let fix = match elsewhere.as_deref().and_then(|found| found.parent()) {
        Some(folder) => {
            let search = evidence
                .assignment("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", folder.display()));
            format!("Put {search} in `{}`", evidence.launching().env_key)
        }
        None if is_path => {
            "Install the server again, or correct the first line of its script".to_owned()
        }
        None => "Install that interpreter".to_owned(),
    };
    let shown = if is_safe_to_paste(name) { format!(" `{name}`") } else { String::new() };
    let lack = if is_path { "does not exist" } else { "is not on its PATH" };
    let message = format!("the interpreter{shown} that its script needs {lack}");
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(0)))
}
