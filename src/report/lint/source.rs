//! What `--source` adds to a `lint` report: where each tool is, and what could not be told.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Lint, Tool, measures};
use crate::base::place::{Folders, Place};
use crate::base::prose::{counted, some_of};
use crate::base::redact::{Mask, Safe, safe};
use crate::commands::lint::source::Reading;
use crate::judge::grade::lint::Linted;
use crate::judge::policy::Policy;

const PARTS_NAMED: usize = 3;

#[derive(Serialize, JsonSchema)]
pub struct Unknown {
    #[serde(flatten)]
    pub at: Place,
    /// Null for what belongs to no listed tool, such as a file with a syntax error.
    pub tool: Option<Safe>,
    /// JSON pointers into the tool's definition.
    pub pointers: Vec<Safe>,
    pub cause: Safe,
}

impl Lint {
    pub fn of_source(
        linted: Linted,
        reading: &Reading,
        source: Safe,
        policy: &Policy,
        folder: &Path,
        mask: &Mask,
    ) -> Self {
        let gap = Safe::from("the source does not show everything, so use `--server`");
        let gap = (!reading.is_complete()).then_some(gap);
        let measures = measures(&linted, gap.clone(), reading.has_every_tool());
        let mut report = Self::judged(linted, &measures, source, policy, folder, mask);
        report.leave_open(gap);
        for (tool, origin) in report.tools.iter_mut().zip(&reading.origins) {
            tool.defined_at = Some(Place::new(&origin.at, mask));
            tool.complete = origin.unknown.is_empty();
        }
        report.unknown = Unknown::all(reading, &report.tools, mask);
        report.notes.push(safe!(
            "Read from {} and not run. The schemas are rebuilt, so the running server's may differ a little.",
            counted(reading.files, "Python file")
        ));
        report.notes.extend(report.unknown.iter().map(|it| safe!("Unknown: {}", it.sentence())));
        report
    }
}

impl Unknown {
    fn all(reading: &Reading, tools: &[Tool], mask: &Mask) -> Vec<Self> {
        let gaps = reading.gaps.iter().map(|gap| Self {
            at: Place::new(&gap.at, mask),
            tool: None,
            pointers: Vec::new(),
            cause: mask.line(&gap.cause),
        });
        let partial = tools.iter().zip(&reading.origins).filter(|(tool, _)| !tool.complete);
        let parts = partial.map(|(tool, origin)| {
            let pointers: Vec<Safe> = origin.unknown.iter().map(|it| mask.line(it)).collect();
            let quoted: Vec<Safe> = pointers.iter().map(|it| safe!("`{}`", it.cut(100))).collect();
            let named = some_of(&quoted, PARTS_NAMED);
            Self {
                at: Place::new(&origin.at, mask),
                tool: Some(tool.name.clone()),
                pointers,
                cause: safe!("`{}` computes or imports {}", tool.name.cut(60), named),
            }
        });
        gaps.chain(parts).collect()
    }

    pub fn sentence(&self) -> Safe {
        safe!("{}: {}.", Folders::default().place(&self.at), self.cause)
    }
}
