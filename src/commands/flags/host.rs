//! The flags that say which machine to look at.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::host::{Disk, Env, Files, Os};

use crate::base::error::{Error, Result};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Machine")]
pub struct HostArgs {
    /// Audit another home folder, ignoring variables that move your own
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Treat DIR as /: managed files lie below it, and every upward walk ends there
    #[arg(long, global = true, value_name = "DIR")]
    system_root: Option<PathBuf>,
    /// For tests: look where the harnesses look on this system
    #[arg(long, global = true, hide = true, value_parser = parse_os)]
    host_os: Option<Os>,
    /// For tests: tell the readers that this user owns every file
    #[arg(long, global = true, hide = true)]
    host_owner: Option<u32>,
}

impl HostArgs {
    /// The machine as a session in `project` sees it. Reads no file.
    pub fn host(&self, project: &Path) -> Result<Host> {
        let os = self.host_os.unwrap_or(Os::CURRENT);
        let mut env = variables(os);
        let home = self.home()?;
        if self.home.is_some() {
            env.set(os.pick("HOME", "HOME", "USERPROFILE"), &home.to_string_lossy());
        }
        let files = Arc::new(Disk { owner: self.host_owner });
        Ok(Host {
            os,
            env,
            own_home: self.home.is_none(),
            system_root: self.system_root()?,
            ..Host::new(files, home, folder("--project", project)?)
        })
    }

    pub fn system_root(&self) -> Result<Option<PathBuf>> {
        self.system_root.as_deref().map(|root| folder("--system-root", root)).transpose()
    }

    pub fn home(&self) -> Result<PathBuf> {
        let unknown = || Error::new("the home folder is not known", "Pass --home DIR");
        match &self.home {
            Some(home) => folder("--home", home),
            None => Host::callers_home().ok_or_else(unknown),
        }
    }
}

/// The caller's environment variables, except those that are not Unicode.
pub fn variables(os: Os) -> Env {
    let mut env = Env::new(os);
    let all = std::env::vars_os();
    env.extend(
        all.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok())),
    );
    env
}

/// The real path of a folder given by `flag`.
pub fn folder(flag: &str, path: &Path) -> Result<PathBuf> {
    let cause = match path.metadata() {
        Ok(found) if found.is_dir() => return Ok(Disk::default().real_path(path)),
        Ok(_) => "it is not a folder".to_owned(),
        Err(error) => error.to_string(),
    };
    let message = format!("cannot use {}: {cause}", path.display());
    Err(Error::new(message, format!("Give {flag} a folder that exists")))
}

fn parse_os(word: &str) -> std::result::Result<Os, &'static str> {
    [Os::Linux, Os::MacOs, Os::Windows]
        .into_iter()
        .find(|os| os.id() == word)
        .ok_or("use linux, macos or windows")
}
