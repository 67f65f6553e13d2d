//! The debug log on stderr, which `TOOLSCORE_LOG=1` switches on. It takes only masked text, so log
//! after the mask has learnt the secrets of whatever was just read.

use std::sync::LazyLock;
use std::time::Instant;

use super::output;
use super::redact::{Safe, safe};

static START: LazyLock<Option<Instant>> = LazyLock::new(|| {
    let value = std::env::var_os("TOOLSCORE_LOG")?;
    (!["", "0", "off"].iter().any(|off| value == *off)).then(Instant::now)
});

/// `line` runs only if the log is on.
pub fn log(line: impl FnOnce() -> Safe) {
    if let Some(start) = *START {
        output::tell(&safe!("debug {:.3} {}", start.elapsed().as_secs_f64(), line()));
    }
}
