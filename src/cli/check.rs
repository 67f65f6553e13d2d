//! `toolscore check`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::host::{Disk, Files, normalize};

use super::Context;
use super::audit_args::HarnessArg;
use super::host_args::folder;
use super::output_args::OutputArgs;
use super::policy_args::PolicyArgs;
use crate::check::{self, discover, staged};
use crate::error::{Error, Exit, Result};
use crate::policy::{Coverage, Measures};
use crate::redact::Mask;
use crate::report::check::Check;
use crate::rules::{self, Severity};

const EXAMPLES: &str = "Examples:
  toolscore check                      Every config file of this project
  toolscore check .mcp.json            One file
  toolscore check --staged             What is being committed, for a git hook
  toolscore check --out check.sarif    For GitHub code scanning";

/// Check a project's config files before a commit; fails on a high finding
///
/// It reads no user's config, expands no variable and starts no server, so it gives the same answer
/// on every machine.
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
    /// [default: every config file of the project that git does not ignore]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check the staged content of the files that are being committed
    #[arg(long, conflicts_with = "files")]
    pub staged: bool,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub project: PathBuf,
    #[command(flatten)]
    pub harness: HarnessArg,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let report = self.selection.check(
            &self.policy,
            context.host.system_root.as_deref(),
            &mut context.mask,
        )?;
        self.output.emit(&report)
    }
}

impl Selection {
    pub fn check(
        &self,
        policy: &PolicyArgs,
        system_root: Option<&Path>,
        mask: &mut Mask,
    ) -> Result<Check> {
        let (mut host, files) = self.locate()?;
        host.system_root = system_root.map(|root| folder("--system-root", root)).transpose()?;
        let mut policy = policy.load(&host)?;
        policy.gates.fail_on.get_or_insert(Severity::High);

        let checked = check::read(&host, &files, &self.harness.selected(), mask);
        let whole = self.files.is_empty() && !self.staged && !self.harness.names_some();
        let rules = if whole { rules::run_by_check() } else { Vec::new() };
        let coverage = Coverage { rules, folder: &host.cwd };
        let unreadable = checked.iter().any(|file| file.setup.unreadable_files() > 0);
        let measures = Measures {
            findings_gap: unreadable.then(|| "a file could not be read".into()),
            ..Measures::default()
        };
        let verdict = policy.judge(
            &rules::check_files(&checked, &policy.servers),
            &coverage,
            &measures,
            mask,
        );
        Ok(Check::new(&host, &checked, verdict, mask))
    }

    /// A host with no variables and no home, and the files to check.
    fn locate(&self) -> Result<(Host, Vec<PathBuf>)> {
        let project = folder("--project", &self.project)?;
        let host =
            |files: Arc<dyn Files>, project| Host::new(files, "/nonexistent".into(), project);
        if self.staged {
            let staged = staged::read(&project)?;
            return Ok((host(Arc::new(staged.index), staged.root), staged.changed));
        }
        let mut files = self.files.iter().map(|file| named(file)).collect::<Result<Vec<_>>>()?;
        if files.is_empty() {
            files = discover::files(&project);
        }
        let files = files.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
        Ok((host(Arc::new(Disk::default()), project), files))
    }
}

/// The absolute path of a file given by name. Links stay, since its name tells whose file it is.
fn named(file: &Path) -> Result<PathBuf> {
    let shown = file.display();
    let cannot = |error| {
        Error::new(
            format!("cannot read {shown}: {error}"),
            "Name a file that exists, or none to check them all",
        )
    };
    if file.metadata().map_err(cannot)?.is_dir() {
        return Err(Error::new(format!("{shown} is a folder"), "Pass it as --project DIR"));
    }
    let path = normalize(&std::path::absolute(file).map_err(cannot)?);
    if check::owners(&path).is_empty() {
        let usual = harnesses::all()
            .into_iter()
            .filter_map(|it| it.profile().project_files.first().copied());
        let advice =
            format!("Name a harness's project file: {}", usual.collect::<Vec<_>>().join(", "));
        return Err(Error::new(format!("no harness reads a project file named {shown}"), advice));
    }
    Ok(path)
}
