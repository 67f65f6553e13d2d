//! The report of `check`.

use std::cmp::Reverse;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::files::{Checked, Extent};
use crate::base::place::Folders;
use crate::base::redact::{Mask, Safe};
use crate::judge::policy::{Finding, Verdict};
use crate::report::SCHEMA_VERSION;
use crate::report::fixes::Fixes;

/// What is wrong with a project's config files. Paths are relative to the project.
#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub schema_version: u32,
    pub files: Vec<CheckedFile>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Absent unless a finding has a fix with one right answer, or a flag asks for those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    #[serde(skip)]
    pub extent: Extent,
    #[serde(skip)]
    pub project: Safe,
    /// The project's path inside its repository, which SARIF paths start from.
    #[serde(skip)]
    pub subfolder: Safe,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckedFile {
    pub path: Safe,
    pub harness: Safe,
    pub servers: usize,
}

impl Check {
    pub fn new(
        project: &Path,
        subfolder: &Path,
        checked: &[Checked],
        extent: Extent,
        mut verdict: Verdict,
        mask: &Mask,
    ) -> Self {
        let folders = Folders { project: mask.path(project), ..Folders::default() };
        let paths = verdict.findings.iter_mut().map(|finding| &mut finding.path);
        for path in paths.chain([&mut verdict.policy]).flatten() {
            *path = folders.short(path);
        }
        let file = |file: &Checked| CheckedFile {
            path: folders.short(&mask.path(&file.path)),
            harness: file.harness.profile().id.into(),
            servers: file.setup.entries.len(),
        };
        verdict.findings.sort_by(|a, b| reading_order(a).cmp(&reading_order(b)));
        Self {
            schema_version: SCHEMA_VERSION,
            files: checked.iter().map(file).collect(),
            verdict,
            fixes: None,
            extent,
            project: folders.project.clone(),
            subfolder: mask.path(subfolder),
        }
    }

    pub fn set_fixes(&mut self, mut fixes: Option<Fixes>) {
        let folders = Folders { project: self.project.clone(), ..Folders::default() };
        let rows = fixes.iter_mut().flat_map(|it| it.fixed.iter_mut().chain(&mut it.refused));
        for path in rows.filter_map(|row| row.finding.path.as_mut()) {
            *path = folders.short(path);
        }
        self.fixes = fixes;
    }
}

/// A finding has no column if a secret comes before it in its line, so it sorts last in that line.
fn reading_order(finding: &Finding) -> impl Ord {
    let column = finding.column.unwrap_or(u32::MAX);
    (Reverse(finding.severity), &finding.path, finding.line, column)
}
