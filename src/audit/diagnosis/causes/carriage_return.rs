//! A script was saved with Windows line ends, which spoil the name of its interpreter.

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let script = evidence.program.file.as_ref()?;
    evidence.program.shebang.as_ref().filter(|line| line.ends_in_carriage_return)?;
    let message = "its script has Windows line ends (CRLF), so its first line names no interpreter";
    let fix = format!("Save {} with LF line ends", script.display());
    Some(Diagnosis::cannot_start(message, fix).at(evidence.word_at(0)))
}
