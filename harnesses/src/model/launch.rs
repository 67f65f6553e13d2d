//! How a harness would reach a server, with everything expanded. It stays in memory.

use std::path::PathBuf;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};

use crate::host::{Env, Host, Os};

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub target: Target,
    /// The limit on its start, if a setting gives one.
    pub timeout: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Stdio(Process),
    Remote(Remote),
}

#[derive(Clone, Debug)]
pub struct Process {
    /// The program, then its arguments. No shell is involved.
    pub command_line: Vec<SecretString>,
    /// The whole environment: nothing else is inherited.
    pub env: Env,
    /// `None` for the session's folder, which is also where a relative path starts.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Remote {
    pub url: SecretString,
    /// In order; a later header replaces an earlier one of the same name.
    pub headers: Vec<(String, SecretString)>,
    pub protocol: RemoteProtocol,
    /// Prints a JSON object of headers, for [`Self::headers_with`].
    pub header_helper: Option<HeaderHelper>,
    /// The variables for proxies and certificates, where the harness's own files can set them.
    /// `None` for those of the host.
    pub network_env: Option<Env>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemoteProtocol {
    Http,
    Sse,
    /// Streamable HTTP, and the old transport if that fails.
    HttpThenSse,
    WebSocket,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeaderHelper {
    pub process: Process,
    /// Whether the server fails if its helper does. If not, the static headers are sent alone.
    pub required: bool,
    /// Whether a static `Authorization` beats the helper's.
    pub yields_authorization: bool,
}

impl Process {
    pub fn new<S: AsRef<str>>(command_line: impl IntoIterator<Item = S>, env: Env) -> Self {
        let command_line = command_line.into_iter().map(|word| word.as_ref().into()).collect();
        Self { command_line, env, folder: None }
    }

    pub fn shell(os: Os, script: &str, env: Env) -> Self {
        match os {
            Os::Windows => Self::new(["cmd.exe", "/d", "/s", "/c", script], env),
            Os::Linux | Os::MacOs => Self::new(["/bin/sh", "-c", script], env),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.command_line.iter().map(ExposeSecret::expose_secret)
    }

    pub fn program(&self) -> &str {
        self.words().next().unwrap_or_default()
    }

    /// Whether the program is given by a path, and not looked up on `PATH`.
    pub fn program_is_path(&self, os: Os) -> bool {
        self.program().contains('/') || os == Os::Windows && self.program().contains('\\')
    }

    pub fn working_folder(&self, host: &Host) -> PathBuf {
        self.folder.as_ref().map_or_else(|| host.cwd.clone(), |folder| host.cwd.join(folder))
    }

    /// The file that would run: by the process's own `PATH` and folder, and on Windows `PATHEXT`,
    /// so that `npx` finds `npx.cmd`.
    pub fn find_program(&self, host: &Host) -> Option<PathBuf> {
        let windows = host.os == Os::Windows;
        let search = self.env.get("PATH").unwrap_or(if windows { "" } else { "/usr/bin:/bin" });
        let folders: Vec<&str> = if self.program_is_path(host.os) {
            vec![""]
        } else {
            search.split(if windows { ';' } else { ':' }).collect()
        };
        let base = self.working_folder(host);
        let names = if windows { self.windows_names() } else { vec![self.program().to_owned()] };
        let runnable = |path: &PathBuf| {
            let found = host.files.metadata(path);
            found.is_ok_and(|file| {
                !file.is_dir && (windows || file.mode.is_none_or(|mode| mode & 0o111 != 0))
            })
        };
        let in_folder =
            |folder: &&str| names.iter().map(|name| base.join(folder).join(name)).find(runnable);
        folders.iter().find_map(in_folder)
    }

    /// A file without one of the listed endings, such as npm's `npx` script, cannot run.
    fn windows_names(&self) -> Vec<String> {
        let program = self.program().replace('\\', "/");
        let endings = self.env.get("PATHEXT").unwrap_or(".COM;.EXE;.BAT;.CMD").to_lowercase();
        let endings = endings.split(';').filter(|ending| !ending.is_empty());
        if endings.clone().any(|ending| program.to_lowercase().ends_with(ending)) {
            return vec![program];
        }
        endings.map(|ending| format!("{program}{ending}")).collect()
    }
}

impl PartialEq for Process {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words()) && self.env == other.env && self.folder == other.folder
    }
}

impl Remote {
    pub fn new(url: &str, protocol: RemoteProtocol) -> Self {
        Self {
            url: url.into(),
            headers: Vec::new(),
            protocol,
            header_helper: None,
            network_env: None,
        }
    }

    pub fn url(&self) -> &str {
        self.url.expose_secret()
    }

    pub fn add_header(&mut self, name: &str, value: &str) {
        self.headers.push((name.to_owned(), value.into()));
    }

    /// The headers to send, once the helper has printed its own.
    pub fn headers_with(
        &self,
        mut printed: Vec<(String, SecretString)>,
    ) -> Vec<(String, SecretString)> {
        let authorizes = |(name, _): &(String, _)| name.eq_ignore_ascii_case("authorization");
        let yields = self.header_helper.as_ref().is_some_and(|helper| helper.yields_authorization);
        if yields && self.headers.iter().any(authorizes) {
            printed.retain(|header| !authorizes(header));
        }
        [self.headers.clone(), printed].concat()
    }

    pub fn header_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.expose_secret()))
    }
}

impl PartialEq for Remote {
    fn eq(&self, other: &Self) -> bool {
        (self.url(), self.protocol, &self.header_helper, &self.network_env)
            == (other.url(), other.protocol, &other.header_helper, &other.network_env)
            && self.header_pairs().eq(other.header_pairs())
    }
}

/// Whether HTTP allows a header of this name.
pub fn is_header_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    !name.is_empty() && name.chars().all(is_allowed)
}
