//! The program's file exists, but may not be run.

use harnesses::host::{Os, normalize};

use crate::audit::diagnosis::{Diagnosis, Evidence, program};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = program::missing(evidence).filter(|(host, _)| host.os != Os::Windows)?;
    let search = process.env.get("PATH").filter(|_| !process.program_is_path(host.os));
    let base = process.working_folder(host);
    let mut files =
        search.unwrap_or("").split(':').map(|folder| base.join(folder).join(process.program()));
    let file = files.find(|file| {
        host.is_file(file) && (search.is_some() || process.program_is_path(host.os))
    })?;
    let chmod = format!("`chmod +x {}`", program::quoted(&normalize(&file)));
    let is_source = file
        .extension()
        .is_some_and(|ending| program::SOURCE_ENDINGS.iter().any(|known| ending == *known));
    let fix = if is_source && program::Shebang::of(host, &file).is_none() {
        "Start it with its interpreter, such as `node` or `python3`, and give the file as an argument".to_owned()
    } else {
        format!("Run {chmod}")
    };
    Some(
        Diagnosis::cannot_start("its program lacks the permission to run", fix)
            .at(evidence.word_at(0)),
    )
}
