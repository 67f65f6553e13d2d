//! What `--source` adds to a `lint` report: where each tool is, and what could not be told.

use super::source::Reading;
use crate::base::place::Place;
use crate::base::prose::{counted, some_of};
use crate::base::redact::{Mask, Safe, safe};
use crate::report::lint::{Lint, Tool, Unknown};

const PARTS_NAMED: usize = 3;

pub fn add(report: &mut Lint, reading: &Reading, mask: &Mask) {
    for (tool, origin) in report.tools.iter_mut().zip(&reading.origins) {
        tool.defined_at = Some(Place::new(&origin.at, mask));
        tool.complete = origin.unknown.is_empty();
    }
    report.unknown = unknown(reading, &report.tools, mask);
    report.notes.push(safe!(
        "Read from {} and not run. The schemas are rebuilt, so the running server's may differ a little.",
        counted(reading.files, "Python file")
    ));
    report.notes.extend(report.unknown.iter().map(|part| safe!("Unknown: {}", part.sentence())));
}

fn unknown(reading: &Reading, tools: &[Tool], mask: &Mask) -> Vec<Unknown> {
    let gaps = reading.gaps.iter().map(|gap| Unknown {
        at: Place::new(&gap.at, mask),
        tool: None,
        pointers: Vec::new(),
        cause: mask.line(&gap.cause),
    });
    let partial = tools.iter().zip(&reading.origins).filter(|(tool, _)| !tool.complete);
    let parts = partial.map(|(tool, origin)| {
        let pointers: Vec<Safe> = origin.unknown.iter().map(|pointer| mask.line(pointer)).collect();
        let quoted: Vec<Safe> =
            pointers.iter().map(|pointer| safe!("`{}`", pointer.cut(100))).collect();
        let named = some_of(&quoted, PARTS_NAMED);
        Unknown {
            at: Place::new(&origin.at, mask),
            tool: Some(tool.name.clone()),
            pointers,
            cause: safe!("`{}` computes or imports {}", tool.name.cut(60), named),
        }
    });
    gaps.chain(parts).collect()
}
