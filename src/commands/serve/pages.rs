//! Cuts an answer into pages that cost a model little.

use crate::base::error::{Error, Result};
use crate::base::redact::{Safe, safe};

const PAGE_BYTES: usize = 6000;
const LINE_CHARACTERS: usize = 1000;

/// Gives page `number`, counted from 1. Its last line says how to get the next page, if any.
pub fn page(answer: &Safe, number: usize) -> Result<Safe> {
    let (mut pages, mut filled) = (1, 0);
    let mut lines = Vec::new();
    for line in answer.lines().map(|line| line.cut(LINE_CHARACTERS)) {
        let size = line.as_str().len() + 1;
        if filled + size > PAGE_BYTES {
            (pages, filled) = (pages + 1, 0);
        }
        filled += size;
        lines.extend((pages == number).then_some(line));
    }
    if number > pages {
        let message = format!("the answer ends with page {pages}");
        return Err(Error::new(message, "Ask for an earlier page"));
    }
    let next = (number < pages).then(|| {
        safe!("\nPage {} of {}. Call again with \"page\": {} for more.", number, pages, number + 1)
    });
    Ok(Safe::join(lines.into_iter().chain(next), "\n"))
}
