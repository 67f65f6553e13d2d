//! A file named on the command line: `-` is stdin, and a shell's `<(...)` works too.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use harnesses::document::{JsonSize, MAX_DEPTH, text_of};
use harnesses::host::{Disk, Files, MAX_FILE_BYTES};
use serde_json::Value;

/// The memory that one JSON input may take, as text and as a parsed tree together.
const MAX_JSON_MEMORY: usize = 200 << 20;
const DESCRIPTOR_PATHS: [&str; 3] = ["/dev/stdin", "/dev/fd", "/proc/self/fd"];

pub fn name(path: &Path) -> String {
    if path == "-" { "stdin".to_owned() } else { path.display().to_string() }
}

/// Opens stdin or an inherited file descriptor, and returns `None` for any other path. A named pipe
/// is not opened here, because it may never get a writer.
pub fn stream(path: &Path) -> Option<io::Result<Box<dyn Read>>> {
    if path == "-" && io::stdin().is_terminal() {
        Some(Err(io::Error::other("it is a terminal, so pipe the input in")))
    } else if path == "-" {
        Some(Ok(Box::new(io::stdin())))
    } else if DESCRIPTOR_PATHS.iter().any(|prefix| path.starts_with(prefix)) {
        Some(File::open(path).map(|file| Box::new(file) as _))
    } else {
        None
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let Some(stream) = stream(path) else { return Disk::default().read(path) };
    let mut bytes = Vec::new();
    if stream?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!("it is over the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// The error is a clause that names a place and quotes no value.
pub fn json(path: &Path) -> Result<Value, String> {
    let bytes = read(path).map_err(|error| error.to_string())?;
    let size = JsonSize::of(&bytes);
    if size.depth > MAX_DEPTH {
        return Err(format!("it has nesting deeper than the limit of {MAX_DEPTH}"));
    } else if size.memory() + 3 * size.bytes > MAX_JSON_MEMORY {
        return Err("it has more values than fit in the limit of 200 MiB of memory".to_owned());
    }
    serde_json::from_str(&text_of(&bytes)).map_err(|error| format!("it is not JSON: {error}"))
}
