//! Lays patches over a file's bytes, for a preview, a prediction or a write.
//!
//! A format's own library makes the change. Since each also tidies other lines, only the lines
//! that the change touched are taken from it, and the result is read again to prove its meaning.

mod carry;
mod commas;
mod excerpt;
mod json;
mod toml;

use std::path::Path;

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Diagnostic, Document, FileFormat, Location, Operation, Patch};
use excerpt::Excerpt;

pub use carry::carry_over;

/// The bytes of `file` after those of `patches` that are for it, in order. `present` is empty for
/// a file that does not exist yet. Comments, order, indentation, line ends, a byte order mark and
/// the final newline all stay. It fails if the file is not well formed, or any patch does not fit.
pub fn apply(file: &Path, present: &[u8], patches: &[Patch]) -> Result<Vec<u8>, Diagnostic> {
    let refusal = |cause: &str| {
        Diagnostic::malformed(&Location::file(file), cause, "Make the change by hand")
    };
    let own = patches.iter().filter(|patch| patch.file == file);
    let (for_commas, patches): (Vec<&Patch>, _) =
        own.partition(|patch| patch.operation == Operation::RemoveStrayCommas);
    let mended = (!for_commas.is_empty()).then(|| commas::without_stray(present));
    let present = mended.as_deref().unwrap_or(present);
    let excerpt = Excerpt::of(file, present, &patches)?;
    let original =
        str::from_utf8(&excerpt.bytes).map_err(|_| refusal("bytes that are not UTF-8"))?;

    let mut expected = values_of(file, original)?;
    let mut steps = Vec::new();
    for patch in patches {
        for step in patch.reduce(&mut expected).map_err(refusal)? {
            step.change(&mut expected)
                .ok_or_else(|| refusal("a key that does not take this change"))?;
            steps.push(step);
        }
    }
    if steps.is_empty() {
        return Ok(present.to_vec());
    }
    let edit = if FileFormat::of(file) == FileFormat::Toml { toml::edit } else { json::edit };
    let patched = edit(original, &[])
        .zip(edit(original, &steps))
        .and_then(|(before, after)| transfer_changes(original, &before, &after))
        .filter(|patched| values_of(file, patched).is_ok_and(|values| values == expected));
    let restored = patched.and_then(|patched| excerpt.restore(&patched));
    restored.ok_or_else(|| refusal("a layout in which this change cannot be made alone"))
}

fn values_of(file: &Path, text: &str) -> Result<Value, Diagnostic> {
    let document = Document::parse(file, text.as_bytes(), FileFormat::of(file).syntax());
    document.fault.map_or_else(|| Ok(document.root.to_json()), Err)
}

/// Changes the lines of `original` as `before` was changed into `after`. `before` is the library's
/// spelling of `original`, line for line. No blank line and no line of comment is dropped.
fn transfer_changes(original: &str, before: &str, after: &str) -> Option<String> {
    let line_end = |line: &str| if line.ends_with("\r\n") { "\r\n" } else { "\n" };
    let usual_end = original.split_inclusive('\n').next().map_or("\n", line_end);
    let lacks_final_newline = !original.is_empty() && !original.ends_with('\n');
    let original = [original, if lacks_final_newline { usual_end } else { "" }].concat();
    let lines: Vec<&str> = original.split_inclusive('\n').collect();
    let [before, after] = [before, after].map(|text| Vec::from_iter(text.lines()));

    let mut patched = String::new();
    for hunk in capture_diff_slices(Algorithm::Myers, &before, &after) {
        let (tag, old, new) = hunk.as_tag_tuple();
        let old = if old.is_empty() { &[] } else { lines.get(old)? };
        if tag != DiffTag::Equal {
            let end = old.first().map_or(usual_end, |line| line_end(line));
            patched.extend(after.get(new)?.iter().flat_map(|line| [*line, end]));
        }
        patched.extend(
            old.iter().copied().filter(|line| tag == DiffTag::Equal || holds_no_value(line)),
        );
    }
    if lacks_final_newline {
        patched.truncate(patched.len().saturating_sub(line_end(&patched).len()));
    }
    Some(patched)
}

fn holds_no_value(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}
