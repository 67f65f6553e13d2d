//! The checks on a server that runs as a process.

use crate::base::prose::counted;
use crate::base::redact::{Mask, safe};
use crate::commands::test::part::Check;
use crate::commands::test::session::EXIT_TIMEOUT;
use crate::mcp::{Exit, Failure};

pub fn exit(closed: Result<Option<Exit>, Failure>, mask: &Mask) -> Check {
    const ID: &str = "exit-on-closed-stdin";
    match closed {
        Ok(Some(Exit { forced: false, .. })) => Check::passed(ID, "it exits once stdin closes"),
        Ok(_) => Check::failed(
            ID,
            safe!("it was still running {} s after stdin closed", EXIT_TIMEOUT.as_secs()),
            "exit at the end of stdin, or the server will outlive its client",
        ),
        Err(failure) => {
            Check::not_run(ID, safe!("it did not come back: it {}", failure.masked(mask)))
        }
    }
}

pub fn clean_stdout(noise_lines: usize) -> Check {
    const ID: &str = "clean-stdout";
    if noise_lines == 0 {
        return Check::passed(ID, "it writes only protocol messages to stdout");
    }
    let detail = safe!("it wrote {} of other text to stdout", counted(noise_lines, "line"));
    Check::failed(ID, detail, "log to stderr")
}
