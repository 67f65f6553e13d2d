//! The fixes that have one right answer, as a report has them.

use harnesses::document::{Key, Operation, Patch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::redact::{Mask, Safe, safe};
use crate::judge::{policy, rule};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Fixes {
    pub mode: FixMode,
    /// The findings that `--fix` has mended, or would. Some show only once another is mended.
    pub fixed: Vec<FixRow>,
    /// Those that it leaves, though they have such a fix.
    pub refused: Vec<FixRow>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FixMode {
    /// No flag asked for them.
    Counted,
    /// `--diff`
    Shown,
    /// `--fix`. The report's findings are those that are left.
    Written,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FixRow {
    #[serde(flatten)]
    pub finding: policy::Finding,
    /// Each says what is written at one key. None quotes what the file has.
    pub edits: Vec<Safe>,
    /// Why it is refused.
    pub cause: Option<Safe>,
}

impl FixRow {
    pub fn new(finding: &rule::Finding, cause: Option<&str>, mask: &Mask) -> Self {
        Self {
            // A column after a secret would tell its length.
            finding: policy::Finding { column: None, ..policy::Finding::new(finding, mask) },
            edits: finding.fix.patches.iter().map(|patch| describe(patch, mask)).collect(),
            cause: cause.map(|cause| mask.line(cause)),
        }
    }
}

fn describe(patch: &Patch, mask: &Mask) -> Safe {
    let keys = mask.line(&Key::dotted(&patch.keys));
    let shown = |value: &Value| mask.line(&value.to_string());
    match &patch.operation {
        Operation::Set(value) => safe!("set {} = {}", keys, shown(value)),
        Operation::Append(item) => safe!("append {} to {}", shown(item), keys),
        Operation::Insert(item) => safe!("insert {} at {}", shown(item), keys),
        Operation::Remove => safe!("remove {}", keys),
        Operation::Rename(name) => safe!("rename {} to {}", keys, mask.line(name)),
        Operation::Replace { old, new } => {
            safe!("replace {} by {} in {}", mask.line(old), mask.line(new), keys)
        }
        Operation::RemoveStrayCommas => "remove each stray comma".into(),
    }
}
