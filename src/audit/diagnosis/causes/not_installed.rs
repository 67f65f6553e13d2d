//! The program is nowhere to be found.

use crate::audit::diagnosis::{Diagnosis, Evidence, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = program::missing(evidence)?;
    let name = process.program();
    let message = match process.program_is_path(host.os) {
        true if host.is_dir(&process.working_folder(host).join(name)) => {
            format!("`{name}` is a folder")
        }
        true => format!("`{name}` does not exist"),
        false => format!("`{name}` is not on its PATH"),
    };
    let fix = match name {
        "python" if program::find_beside(host, process, "python3").is_some() => {
            "Write the program as `python3`"
        }
        "npx" | "node" | "npm" => "Install Node.js, which brings it",
        "uvx" | "uv" => "Install uv, which brings it",
        _ => "Install it, correct the command, or remove the entry",
    };
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(0)))
}
