//! A remote server's URL stands where the program should, as `mcp add NAME URL` leaves it.

use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let program = evidence.entry.written.command_line().next()?;
    if !["http://", "https://"].iter().any(|scheme| program.text().starts_with(scheme)) {
        return None;
    }
    let fix = match evidence.launching().http_entry {
        Some(keys) => format!("Write it as a remote server, with {keys} in place of `command`"),
        None => "Start it through a bridge: `npx mcp-remote URL`".to_owned(),
    };
    let message = format!("its command is a URL, which {} tries to run", evidence.harness_name());
    Some(Diagnosis::fails(message, fix).kind(Kind::InvalidEntry).at(&program.at))
}
