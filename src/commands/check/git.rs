//! Runs read-only git commands. They inherit this process's variables, since `GIT_INDEX_FILE` tells
//! a hook which index to use.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

pub fn bytes(folder: &Path, args: &[&str]) -> io::Result<Vec<u8>> {
    run(folder, args, Stdio::null())
}

/// Reads the content of each symbolic link's object.
pub fn link_targets<'i>(
    folder: &Path,
    mut ids: impl Iterator<Item = &'i str>,
) -> io::Result<Vec<String>> {
    let mut input = tempfile::tempfile()?;
    ids.try_for_each(|id| writeln!(input, "{id}"))?;
    input.rewind()?;
    let output = run(folder, &["cat-file", "--batch=%(objectsize)"], input.into())?;
    let (mut rest, mut targets) = (output.as_slice(), Vec::new());
    while let Some((target, after)) = first_object(rest) {
        targets.push(String::from_utf8_lossy(target).into_owned());
        rest = after;
    }
    Ok(targets)
}

/// Each object follows a line with its size, and may itself hold newlines.
fn first_object(batch: &[u8]) -> Option<(&[u8], &[u8])> {
    let header = batch.split_inclusive(|byte| *byte == b'\n').next()?;
    let size = str::from_utf8(header).ok()?.trim_end().parse().ok()?;
    let (object, rest) = batch[header.len()..].split_at_checked(size)?;
    Some((object, rest.get(1..)?))
}

fn run(folder: &Path, args: &[&str], stdin: Stdio) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A repository's own config can name a program to run as its file monitor.
    command.args(["-c", "core.fsmonitor=false"]).args(args);
    let output = command.current_dir(folder).stdin(stdin).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let first_line = stderr.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("git failed: {first_line}")));
    }
    Ok(output.stdout)
}

pub fn text(folder: &Path, args: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&bytes(folder, args)?).into_owned())
}
