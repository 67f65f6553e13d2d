//! Node.js, Python or Java is older than the server needs.

use std::path::PathBuf;

use crate::audit::diagnosis::{Diagnosis, Evidence, program};
use crate::base::shell::file_name;

const SIGNS: [(&str, &str, &[&str]); 3] = [
    (
        "Node.js",
        "node",
        &[
            "unexpected token '?",
            "unexpected token '.'",
            "unexpected token '||='",
            "unexpected token '&&='",
            "unexpected token ?",
            "unexpected token .",
            "unexpected token 'with'",
            "invalid regular expression flags",
            "cannot find module 'node:",
            "err_unknown_builtin_module",
            "err_require_esm",
            "module 'node:",
            "fetch is not defined",
            "stream is not defined",
            "file is not defined",
            "headers is not defined",
            "crypto is not defined",
            "abortcontroller is not defined",
            "structuredclone is not defined",
            "you must supply a command",
            "requires node",
            "upgrade node",
            "upgrade to node",
            "does not support node",
        ],
    ),
    (
        "Python",
        "python3",
        &[
            "requires a different python",
            "requires python",
            "unsupported operand type(s) for |",
            "from 'typing'",
            "no module named 'tomllib'",
            "'type' object is not subscriptable",
        ],
    ),
    ("Java", "java", &["unsupportedclassversionerror"]),
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let (host, process) = evidence.local()?;
    // npm only warns of this, so it counts only beside an exception.
    let engine = || {
        evidence
            .failed_with(&["syntaxerror", "typeerror", "referenceerror"])
            .and(evidence.failed_with(&["unsupported engine"]))
    };
    let by_sign = SIGNS.iter().find_map(|(runtime, command, signs)| {
        Some((*runtime, *command, evidence.failed_with(signs)?))
    });
    let (runtime, command, line) = by_sign.or_else(|| Some(("Node.js", "node", engine()?)))?;
    let is_started_directly =
        file_name(process.program()).starts_with(command.trim_end_matches('3'));
    let used: Option<PathBuf> = program::find_beside(
        host,
        process,
        if is_started_directly { process.program() } else { command },
    );
    let which = used.map(|file| format!(" ({})", file.display())).unwrap_or_default();
    let message = format!("the {runtime} that it runs on{which} is too old for it");
    let fix = format!(
        "Install a newer {runtime}, and put its folder first in a `PATH` in `{}`",
        evidence.launching().env_key
    );
    Some(Diagnosis::fails(message, fix).shown_by(line))
}
