//! An entry that was written for Windows is used on another system.

use harnesses::host::Os;

use crate::audit::diagnosis::{Diagnosis, Evidence, program};
use crate::base::shell::{file_name, program_name};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (_, process) = program::missing(evidence).filter(|(host, _)| host.os != Os::Windows)?;
    let (file, name) = (file_name(process.program()), program_name(process.program()));
    let fix = match (name.as_str(), process.words().nth(1)) {
        ("cmd", Some("/c" | "/C" | "/k" | "/d")) => {
            "Remove `cmd` and `/c`, and start with the word after them".to_owned()
        }
        ("wsl", _) => "Remove `wsl` and its options, and start with the word after them".to_owned(),
        _ if file != name || process.program().contains(":\\") => {
            format!("Write the program as `{name}`")
        }
        _ => return None,
    };
    let message = "its command is written for Windows, and this is another system";
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(0)))
}
