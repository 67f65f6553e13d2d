//! `toolscore check`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::host::{Disk, Files, git};

use super::discover::{self, Discovered};
use super::report::Check;
use super::staged;
use crate::audit::files::{self, Extent};
use crate::base::error::{Exit, Result};
use crate::base::place::subfolder;
use crate::base::redact::Mask;
use crate::commands::fix::{Examined, FixArgs, Subject};
use crate::commands::flags::audit::HarnessArg;
use crate::commands::flags::context::Context;
use crate::commands::flags::host::folder;
use crate::commands::flags::output::OutputArgs;
use crate::commands::flags::policy::PolicyArgs;
use crate::judge::evaluate;
use crate::judge::policy::Policy;
use crate::judge::rule::{Finding, Severity};

const EXAMPLES: &str =
    "It reads no user's config, expands no variable and starts no server, so it \
gives the same answer on every machine.

Examples:
  toolscore check                      Every config file of this project
  toolscore check .mcp.json            One file
  toolscore check --fix                Mend what has one right answer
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
    fixes: FixArgs,

    #[command(flatten)]
    output: OutputArgs<Check>,
}

#[derive(clap::Args)]
pub struct Selection {
    /// Files, or a project's folder [default: every config file of the project that git tracks
    /// or does not ignore]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check the staged content of the files that are being committed
    #[arg(long, conflicts_with_all = ["files", "fix"])]
    pub staged: bool,
    /// The project's folder [default: this one, or if it has no config file, its repository]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    #[command(flatten)]
    pub harness: HarnessArg,
}

impl Args {
    pub fn run(mut self, context: &mut Context) -> Result<Exit> {
        let system_root = context.host.system_root()?;
        self.selection.resolve_project(context.host.home().ok(), system_root.clone())?;
        let (host, found) = self.selection.locate(system_root)?;
        let policy = load_policy(&self.policy, &host)?;
        let subject = self.selection.to_fix(host.clone(), &found.files, &policy);
        let fixer = self.fixes.run("check", subject, || context.host.host(Path::new(".")))?;
        let mut report = self.selection.judge(&host, &found, &policy, &mut context.mask);
        // `--fix` cannot reach the staged content.
        let has_patches = report.verdict.has_patches && (self.fixes.diff || !self.selection.staged);
        report.set_fixes(fixer.report(has_patches, &context.mask)?);
        self.output.emit(&report)
    }
}

impl Selection {
    /// Works out which project is meant, and refuses to check the user's own configs.
    fn resolve_project(
        &mut self,
        home: Option<PathBuf>,
        system_root: Option<PathBuf>,
    ) -> Result<()> {
        if self.project.is_none() && matches!(&self.files[..], [only] if only.is_dir()) {
            self.project = self.files.pop();
        }
        let folder = self.folder()?;
        if let Some(home) = &home {
            discover::refuse_user_config(&self.files, &folder, home)?;
        }
        // A harness that starts in a subfolder reads the files above it.
        if self.project.is_none() && self.files.is_empty() && !self.staged {
            let host = isolated_host(Arc::new(Disk::default()), folder, system_root);
            let root = git::root(&host, &host.cwd).filter(|root| *root != host.cwd);
            // A repository of dotfiles covers the whole home folder, so it is not a project.
            let root = root.filter(|root| !home.is_some_and(|home| home.starts_with(root)));
            self.project = root.filter(|_| discover::files(&host.cwd).files.is_empty());
        }
        Ok(())
    }

    pub fn check(
        &self,
        policy: &PolicyArgs,
        system_root: Option<PathBuf>,
        mask: &mut Mask,
    ) -> Result<Check> {
        let (host, found) = self.locate(system_root)?;
        Ok(self.judge(&host, &found, &load_policy(policy, &host)?, mask))
    }

    fn to_fix<'s>(&self, host: Host, paths: &'s [PathBuf], policy: &'s Policy) -> Subject<'s> {
        let examine = move |host: &Host| {
            let checked =
                files::read(&host.for_one_audit(), paths, &harnesses::all(), &mut Mask::default());
            let findings = evaluate::file_findings(&checked, host, &policy.servers);
            Ok(Examined {
                setups: checked.into_iter().map(|file| (file.harness, file.setup)).collect(),
                findings,
            })
        };
        let selected = self.harness.selected();
        let covers = move |finding: &Finding| {
            selected.iter().any(|harness| finding.harness == Some(harness.profile().id))
        };
        Subject { host, policy, examine: Box::new(examine), covers: Box::new(covers) }
    }

    fn judge(&self, host: &Host, found: &Discovered, policy: &Policy, mask: &mut Mask) -> Check {
        let checked = files::read(host, &found.files, &self.harness.selected(), mask);
        let extent = if self.staged {
            Extent::Staged
        } else if self.files.is_empty() && !self.harness.is_restricted() {
            Extent::Project
        } else {
            Extent::Chosen
        };
        let verdict = evaluate::files(&checked, &found.unreadable, extent, host, policy, mask);
        Check::new(&host.cwd, &subfolder(host), &checked, extent, verdict, mask)
    }

    fn folder(&self) -> Result<PathBuf> {
        folder("--project", self.project.as_deref().unwrap_or(Path::new(".")))
    }

    fn locate(&self, system_root: Option<PathBuf>) -> Result<(Host, Discovered)> {
        let project = self.folder()?;
        if self.staged {
            let staged = staged::read(&project)?;
            let found = Discovered { files: staged.changed, ..Discovered::default() };
            return Ok((isolated_host(Arc::new(staged.index), staged.root, system_root), found));
        }
        let files = match self.files.is_empty() {
            true => discover::files(&project),
            false => Discovered { files: discover::named(&self.files)?, ..Discovered::default() },
        };
        Ok((isolated_host(Arc::new(Disk::default()), project, system_root), files))
    }
}

/// A host without variables or a home folder, so that every machine gives the same answer.
fn isolated_host(files: Arc<dyn Files>, project: PathBuf, system_root: Option<PathBuf>) -> Host {
    Host { system_root, ..Host::new(files, "/nonexistent".into(), project) }
}

/// Unless the policy says otherwise, a high finding fails the check.
fn load_policy(args: &PolicyArgs, host: &Host) -> Result<Policy> {
    let mut policy = args.load(host)?;
    policy.gates.fail_on.get_or_insert(Severity::High);
    Ok(policy)
}
