//! A remote server's credential stands among variables, which only a local server gets.

use harnesses::model::written::Field;

use crate::audit::diagnosis::{Diagnosis, Evidence};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let written = &evidence.entry.written;
    let has_headers = written.refers_to_credentials || written.all(Field::Header).next().is_some();
    evidence.failed().filter(|failed| failed.needs_auth && !has_headers)?;
    let variable = written.all(Field::Env).next()?;
    let message =
        "it asks for authorization, and a remote server gets none of its entry's variables";
    let fix = "Move the credential to `headers`, under the name that the server's manual gives";
    Some(Diagnosis::fails(message, fix).at(&variable.at))
}
