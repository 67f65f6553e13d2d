//! Runs git, to read only. It inherits this process's variables, since a hook learns of the index
//! to use through `GIT_INDEX_FILE`.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

pub fn bytes(folder: &Path, args: &[&str]) -> io::Result<Vec<u8>> {
    run(folder, args, Stdio::null())
}

/// The content of each object, which must be one line, as a link's is.
pub fn lines_of<'i>(folder: &Path, ids: impl Iterator<Item = &'i str>) -> io::Result<Vec<String>> {
    let mut input = tempfile::tempfile()?;
    ids.into_iter().try_for_each(|id| writeln!(input, "{id}"))?;
    input.rewind()?;
    let output = run(folder, &["cat-file", "--batch"], input.into())?;
    // Each object follows a line that describes it.
    Ok(String::from_utf8_lossy(&output).lines().skip(1).step_by(2).map(str::to_owned).collect())
}

fn run(folder: &Path, args: &[&str], stdin: Stdio) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A repository's own config can name a program to run as its file monitor.
    command.args(["-c", "core.fsmonitor=false"]).args(args);
    let output = command.current_dir(folder).stdin(stdin).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let first_line = said.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("git failed: {first_line}")));
    }
    Ok(output.stdout)
}

pub fn text(folder: &Path, args: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&bytes(folder, args)?).into_owned())
}
