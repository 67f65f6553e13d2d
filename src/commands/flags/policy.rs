//! The flags for the policy file and the gates. A flag overrides the file.

use std::path::{Path, PathBuf};

use harnesses::Host;
use harnesses::host::{Disk, Files};

use crate::base::error::{Error, Result};
use crate::judge::grade::Grade;
use crate::judge::policy::Policy;
use crate::judge::rule::Severity;

#[derive(clap::Args)]
#[command(next_help_heading = "Gates (exit 1 if one fails, 3 if one cannot be judged)")]
pub struct PolicyArgs {
    /// Fail on a finding of this severity or above
    #[arg(long, value_name = "SEVERITY", ignore_case = true)]
    fail_on: Option<Severity>,
    /// The policy file [default: the project's toolscore.toml]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Use no policy file
    #[arg(long, conflicts_with = "policy")]
    no_policy: bool,
}

/// For the commands that see tools.
#[derive(clap::Args)]
pub struct GateArgs {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Fail if a server's grade is below this
    #[arg(long, value_name = "GRADE", ignore_case = true)]
    fail_under: Option<Grade>,
    /// Fail if a harness has more tokens than this in every request; for `lint` and `test`, if the
    /// server's footprint has
    #[arg(long, value_name = "N", value_parser = super::values::tokens)]
    max_tokens: Option<usize>,
}

impl PolicyArgs {
    pub fn load(&self, host: &Host) -> Result<Policy> {
        self.load_from(Some(host).filter(|_| !self.no_policy))
    }

    fn load_from(&self, host: Option<&Host>) -> Result<Policy> {
        let found = || host.and_then(|host| Some(read(host.files.as_ref(), &Policy::find(host)?)));
        let named = self.policy.as_ref().map(|path| read(&Disk::default(), path));
        let mut policy = named.or_else(found).transpose()?.unwrap_or_default();
        policy.gates.fail_on = self.fail_on.or(policy.gates.fail_on);
        Ok(policy)
    }
}

impl GateArgs {
    pub fn load(&self, host: &Host) -> Result<Policy> {
        Ok(self.override_gates(self.policy.load(host)?))
    }

    /// Like `load`, but it uses no file unless `--policy` names one.
    pub fn load_named(&self) -> Result<Policy> {
        Ok(self.override_gates(self.policy.load_from(None)?))
    }

    fn override_gates(&self, mut policy: Policy) -> Policy {
        let gates = &mut policy.gates;
        gates.fail_under = self.fail_under.or(gates.fail_under);
        if self.max_tokens.is_some() {
            gates.max_tokens = self.max_tokens;
            gates.budgets.clear();
        }
        policy
    }
}

fn read(files: &dyn Files, path: &Path) -> Result<Policy> {
    let bytes = files.read(path).map_err(|error| {
        let message = format!("cannot read the policy {}: {error}", path.display());
        Error::new(message, "Name another with --policy FILE, or pass --no-policy")
    })?;
    Policy::parse(&files.real_path(path), &bytes)
}
