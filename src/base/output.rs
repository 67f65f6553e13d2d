//! All writing to stdout, stderr and the `--out` file. It accepts only [`Safe`] text.
#![allow(clippy::disallowed_methods)]

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tempfile::NamedTempFile;
use terminal_size::{Height, Width, terminal_size_of};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::error::{Error, Result};
use super::redact::{Mask, Safe, safe};
use super::temporary::Temporary;

const DEFAULT_WIDTH: usize = 100;
const SCREEN_LINES: usize = 60;

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    /// The most lines that a report without `--verbose` should have.
    pub lines: usize,
    pub color: bool,
}

pub fn stdout_screen() -> Screen {
    static SCREEN: OnceLock<Screen> = OnceLock::new();
    *SCREEN.get_or_init(measure_stdout)
}

fn measure_stdout() -> Screen {
    // When stdout is piped to a pager, stderr still has the size of the terminal.
    let terminal = terminal_size_of(io::stdout()).or_else(|| terminal_size_of(io::stderr()));
    Screen {
        width: width(terminal).unwrap_or(DEFAULT_WIDTH),
        lines: SCREEN_LINES,
        color: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
    }
}

/// `COLUMNS` takes precedence over the terminal's own width.
fn width(terminal: Option<(Width, Height)>) -> Option<usize> {
    let columns = std::env::var("COLUMNS").ok().and_then(|value| value.parse().ok());
    columns.filter(|width| *width > 0).or(terminal.map(|(width, _)| width.0.into()))
}

pub fn stderr_is_terminal() -> bool {
    io::stderr().is_terminal()
}

/// Lines never break at a hyphen, so that a flag or a name can still be copied.
pub fn wrapping(width: usize) -> Options<'static> {
    Options::new(width.max(1))
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
}

pub const FILE_SCREEN: Screen = Screen { width: DEFAULT_WIDTH, lines: usize::MAX, color: false };

pub fn print(text: &Safe) -> Result<()> {
    Sink(None).write(text)
}

/// Output that is written in pieces, to stdout or to a file. The file appears only when it is
/// finished, and only its owner can read it.
pub struct Sink<'p>(Option<OutFile<'p>>);

struct OutFile<'p> {
    path: &'p Path,
    draft: Temporary<NamedTempFile>,
}

impl<'p> Sink<'p> {
    pub fn open(path: Option<&'p Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(cannot_write(path, io::Error::other("it is not a regular file")));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = Temporary::new(|| NamedTempFile::new_in(folder.unwrap_or(Path::new("."))))
            .map_err(|error| cannot_write(path, error.kind().into()))?;
        Ok(Self(Some(OutFile { path, draft })))
    }

    pub fn screen(&self) -> Screen {
        if self.0.is_some() { FILE_SCREEN } else { stdout_screen() }
    }

    pub fn write(&mut self, text: &Safe) -> Result<()> {
        self.send(|out| out.write_all(text.as_str().as_bytes()))
    }

    /// For a report only, whose strings are all [`Safe`]; clippy bans it elsewhere. The text is never
    /// held whole, since it can be 70 MB.
    pub fn write_json(&mut self, report: &impl Serialize) -> Result<()> {
        self.send(|out| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            serde_json::to_writer_pretty(&mut out, report)?;
            out.write_all(b"\n").and_then(|()| out.flush())
        })
    }

    /// A closed pipe is no error: the reader has what it wanted.
    fn send(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(OutFile { path, draft }) = &mut self.0 {
            return write(&mut draft.file).map_err(|error| cannot_write(path, error));
        }
        let mut stdout = AutoStream::always(io::stdout().lock());
        match write(&mut stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
                format!("cannot write to stdout: {error}"),
                "Write to a file with --out",
            )),
            _ => Ok(()),
        }
    }

    pub fn finish(self) -> Result<()> {
        let Some(OutFile { path, draft }) = self.0 else { return Ok(()) };
        draft.file.as_file().sync_all().map_err(|error| cannot_write(path, error))?;
        draft.file.persist(path).map(drop).map_err(|failed| cannot_write(path, failed.error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    let message = format!("cannot write {}: {error}", path.display());
    Error::new(message, "Give --out a file in a folder that exists and that you can write to")
}

/// Writes to stderr. Lines are wrapped only if a width is known, so they stay whole in a log.
pub fn tell(text: &Safe) {
    let Some(width) = width(terminal_size_of(io::stderr())) else {
        _ = writeln!(io::stderr(), "{text}");
        return;
    };
    for line in text.as_str().split('\n') {
        let indent = if line.starts_with(' ') { "    " } else { "" };
        let options = wrapping(width).subsequent_indent(indent);
        _ = writeln!(io::stderr(), "{}", textwrap::fill(line, options));
    }
}

/// A panic's message may quote anything, so only its place is shown.
pub fn silence_panic_messages() {
    std::panic::set_hook(Box::new(|panic| {
        let mask = Mask::default();
        let place = panic.location().map(|place| mask.line(&place.to_string())).unwrap_or_default();
        tell(&safe!("error: toolscore hit a bug at {}. Please report it", place));
    }));
}

/// A bar on stderr, drawn only on a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(total: usize) -> Self {
        if !stderr_is_terminal() {
            return Self(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("{spinner} {bar:20} {pos}/{len} {wide_msg}");
        let bar = ProgressBar::new(total as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    pub fn describe(&self, doing: &Safe) {
        self.0.set_message(doing.to_string());
    }

    /// Writes a permanent line above the bar.
    pub fn tell(&self, line: &Safe) {
        self.0.suspend(|| tell(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
