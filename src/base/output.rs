//! The only door to stdout, stderr and `--out`. It takes [`Safe`] text alone.
#![allow(clippy::disallowed_methods)]

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use terminal_size::{Height, Width, terminal_size_of};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::error::{Error, Result};
use super::redact::{Safe, safe};
use super::temporary::{self, Registration};

const DEFAULT_WIDTH: usize = 100;
const SCREEN_LINES: usize = 60;

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    /// The most that a report without `--verbose` should have.
    pub lines: usize,
    pub color: bool,
}

pub fn stdout_screen() -> Screen {
    // A pipe to a pager ends on the terminal that stderr still has.
    let terminal = terminal_size_of(io::stdout()).or_else(|| terminal_size_of(io::stderr()));
    Screen {
        width: width(terminal).unwrap_or(DEFAULT_WIDTH),
        lines: SCREEN_LINES,
        color: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
    }
}

/// `COLUMNS`, else the terminal's.
fn width(terminal: Option<(Width, Height)>) -> Option<usize> {
    let columns = std::env::var("COLUMNS").ok().and_then(|value| value.parse().ok());
    columns.filter(|width| *width > 0).or(terminal.map(|(width, _)| width.0.into()))
}

/// Whether a person sees stderr as it is written.
pub fn is_watched() -> bool {
    io::stderr().is_terminal()
}

/// Never at a hyphen, so that a flag or a name can still be copied.
pub fn wrapping(width: usize) -> Options<'static> {
    Options::new(width.max(1))
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
}

pub const FILE_SCREEN: Screen = Screen { width: DEFAULT_WIDTH, lines: usize::MAX, color: false };

/// A closed pipe is no error: the reader has what it wanted.
pub fn print(text: &Safe) -> Result<()> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match stdout.write_all(text.as_str().as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
            format!("cannot write to stdout: {error}"),
            "Write to a file with --out",
        )),
        _ => Ok(()),
    }
}

/// Output that comes piece by piece: to stdout, or to a file that appears only when finished,
/// and that only its owner can read.
pub struct Sink<'p>(Option<(&'p Path, tempfile::NamedTempFile, Registration)>);

impl<'p> Sink<'p> {
    pub fn open(path: Option<&'p Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(cannot_write(path, io::Error::other("it is not a regular file")));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let create = || tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")));
        let (file, registration) =
            temporary::register(create).map_err(|error| cannot_write(path, error.kind().into()))?;
        Ok(Self(Some((path, file, registration))))
    }

    pub fn write(&mut self, text: &Safe) -> Result<()> {
        let Some((path, file, _)) = &mut self.0 else { return print(text) };
        file.write_all(text.as_str().as_bytes()).map_err(|error| cannot_write(path, error))
    }

    pub fn finish(self) -> Result<()> {
        let Some((path, file, _registration)) = self.0 else { return Ok(()) };
        file.as_file().sync_all().map_err(|error| cannot_write(path, error))?;
        file.persist(path).map(drop).map_err(|failed| cannot_write(path, failed.error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    let message = format!("cannot write {}: {error}", path.display());
    Error::new(message, "Give --out a file in a folder that exists and that you can write to")
}

/// To stderr. In a log, lines stay whole.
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
        let mask = crate::base::redact::Mask::default();
        let place = panic.location().map(|place| mask.line(&place.to_string())).unwrap_or_default();
        tell(&safe!("error: toolscore hit a bug at {}. Please report it", place));
    }));
}

/// A bar on stderr, drawn only on a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(total: usize) -> Self {
        if !is_watched() {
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

    /// For a log, which has no bar to show the progress.
    pub fn log(&self, line: &Safe) {
        if !is_watched() {
            tell(line);
        }
    }

    /// A line that stays, above the bar.
    pub fn tell(&self, line: &Safe) {
        self.0.suspend(|| tell(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
