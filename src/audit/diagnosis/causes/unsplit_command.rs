//! The program's name holds its arguments too.

use harnesses::document::Code;

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = program::missing(evidence)?;
    let name = process.program();
    let starts_with_program = name
        .split_once(' ')
        .is_some_and(|(first, _)| program::find_beside(host, process, first).is_some());
    if !(name.contains(" -")
        || starts_with_program
        || name.contains(' ') && !process.program_is_path(host.os))
    {
        return None;
    }
    let fix = "Give the program and each argument as strings of their own";
    let diagnosis = Diagnosis::fails("its command holds spaces, and no shell splits it", fix);
    let is_reported = evidence.problems.iter().any(|problem| {
        problem.code == Code::InvalidEntry && problem.server.as_ref() == Some(&evidence.entry.name)
    });
    Some(
        if is_reported { diagnosis } else { diagnosis.kind(Kind::CannotStart) }
            .at(evidence.word_at(0)),
    )
}
