//! `toolscore check`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::host::{Disk, Files};
use harnesses::{Host, git};

use super::Context;
use super::audit_args::HarnessArg;
use super::host_args::folder;
use super::output_args::OutputArgs;
use super::policy_args::PolicyArgs;
use crate::check::{self, Extent, discover, staged};
use crate::error::{Exit, Result};
use crate::redact::Mask;
use crate::report::check::Check;
use crate::rules::Severity;

const EXAMPLES: &str =
    "It reads no user's config, expands no variable and starts no server, so it \
gives the same answer on every machine.

Examples:
  toolscore check                      Every config file of this project
  toolscore check .mcp.json            One file
  toolscore check --staged             What is being committed, for a git hook
  toolscore check --out check.sarif    For GitHub code scanning";

/// Check a project's config files before a commit; fails on a high finding
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    output: OutputArgs<Check>,
}

#[derive(clap::Args)]
pub struct Selection {
    /// Files, or folders to search [default: every config file of the project that git does not
    /// ignore]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check the staged content of the files that are being committed
    #[arg(long, conflicts_with = "files")]
    pub staged: bool,
    /// The project's folder [default: this one, or if it has no config file, its repository]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    #[command(flatten)]
    pub harness: HarnessArg,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        if let Ok(home) = context.host.home() {
            discover::refuse_users_own(&self.selection.files, &self.selection.folder()?, &home)?;
        }
        let system_root = context.host.system_root()?;
        self.output.emit(&self.selection.check(&self.policy, system_root, &mut context.mask)?)
    }
}

impl Selection {
    pub fn check(
        &self,
        policy: &PolicyArgs,
        system_root: Option<PathBuf>,
        mask: &mut Mask,
    ) -> Result<Check> {
        let (host, files) = self.locate(system_root)?;
        let mut policy = policy.load(&host)?;
        policy.gates.fail_on.get_or_insert(Severity::High);

        let checked = check::read(&host, &files, &self.harness.selected(), mask);
        let extent = match self {
            Self { staged: true, .. } => Extent::Staged,
            Self { files, harness, .. } if files.is_empty() && !harness.names_some() => {
                Extent::Project
            }
            _ => Extent::Chosen,
        };
        let verdict = policy.judge_files(&checked, extent, &host.cwd, mask);
        Ok(Check::new(&host, &checked, extent, verdict, mask))
    }

    fn folder(&self) -> Result<PathBuf> {
        folder("--project", self.project.as_deref().unwrap_or(Path::new(".")))
    }

    /// A host with no variables and no home, and the files to check.
    fn locate(&self, system_root: Option<PathBuf>) -> Result<(Host, Vec<PathBuf>)> {
        let bare = |files: Arc<dyn Files>, project| Host {
            system_root,
            ..Host::new(files, "/nonexistent".into(), project)
        };
        if self.staged {
            let staged = staged::read(&self.folder()?)?;
            return Ok((bare(Arc::new(staged.index), staged.root), staged.changed));
        }
        let host = bare(Arc::new(Disk::default()), self.folder()?);
        if !self.files.is_empty() {
            return Ok((host, discover::named(&self.files)?));
        }
        let files = discover::files(&host.cwd);
        // A harness that starts in a subfolder reads the files above it.
        Ok(
            match git::root(&host, &host.cwd).filter(|_| files.is_empty() && self.project.is_none())
            {
                Some(root) => (Host { cwd: root.clone(), ..host }, discover::files(&root)),
                None => (host, files),
            },
        )
    }
}
