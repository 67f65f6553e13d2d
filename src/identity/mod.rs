//! A server's public identity: the package, image or host behind it, free of credentials.

mod container;
mod runner;

use harnesses::entry::{Entry, Transport};
use harnesses::launch::Target;
use harnesses::written::Setting;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use runner::{is_shell, program_name};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Npm,
    Pypi,
    Image,
    Host,
    /// A program or script on the machine, known only by its file name.
    Command,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub source: Source,
    pub name: String,
    /// As asked for: a version, range, tag or digest.
    pub version: Option<String>,
    /// The word of the command line that names it, if the launch downloads it.
    pub fetched_by: Option<usize>,
    /// What tells two instances apart: the server's own arguments, or its URL. Unmasked.
    pub instance: Vec<String>,
}

impl Identity {
    /// Of what the entry would launch, else of what is written.
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        match entry.launch.as_ref().and_then(|launch| launch.as_ref().ok()).map(|it| &it.target) {
            Some(Target::Stdio(process)) => Self::of_command(&process.words().collect::<Vec<_>>()),
            Some(Target::Remote(remote)) => Self::of_url(remote.url()),
            None if entry.transport == Some(Transport::Stdio) => Self::of_command(
                &entry.written.command_line().map(Setting::text).collect::<Vec<_>>(),
            ),
            None => Self::of_url(entry.written.url()?.text()),
        }
    }

    pub fn of_url(url: &str) -> Option<Self> {
        let mut url = url::Url::parse(url).ok()?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let name = format!("{}{port}", url.host_str()?);
        _ = (url.set_username(""), url.set_password(None));
        let instance = vec![url.as_str().trim_end_matches('/').to_owned()];
        Some(Self { source: Source::Host, name, version: None, fetched_by: None, instance })
    }

    pub fn of_command(words: &[&str]) -> Option<Self> {
        let identity = runner::identify(words)?;
        // A bridge to a remote server is that server.
        let bridged = ["mcp-remote", "mcp-proxy", "supergateway"].contains(&identity.name.as_str());
        let url = identity.instance.iter().find(|word| bridged && word.starts_with("http"));
        url.and_then(|url| Self::of_url(url)).or(Some(identity))
    }

    /// What the command line itself runs, bridge or not.
    pub fn of_package(words: &[&str]) -> Option<Self> {
        runner::identify(words)
    }

    /// Such as `npm:@scope/name`. Policies and fleets match on it.
    pub fn id(&self) -> String {
        let source = match self.source {
            Source::Npm => "npm",
            Source::Pypi => "pypi",
            Source::Image => "image",
            Source::Host => "host",
            Source::Command => "command",
        };
        format!("{source}:{}", self.name)
    }

    /// Whether the version names one release for good.
    pub fn is_pinned(&self) -> bool {
        let Some(version) = &self.version else { return false };
        if self.source == Source::Image {
            return version.starts_with("sha256:")
                || version.contains(|c: char| c.is_ascii_digit());
        }
        let numbers = version.trim_start_matches(['v', '=']).split('.');
        let exact =
            numbers.take_while(|part| part.starts_with(|c: char| c.is_ascii_digit())).count();
        exact >= if self.source == Source::Npm { 3 } else { 1 }
            && !version.contains(['*', ' ', ','])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn command_lines_are_traced_to_what_they_run() {
        let cases = [
            ("npx -y @acme/notes@1.2.3 /data", "npm:@acme/notes", Some("1.2.3"), "/data"),
            ("cmd /c npx.cmd --registry https://r.example notes", "npm:notes", None, ""),
            ("npx -p @acme/kit@latest notes --x", "npm:@acme/kit", Some("latest"), "notes --x"),
            ("pnpm dlx notes@^2", "npm:notes", Some("^2"), ""),
            ("env A=b sh -c 'exec bunx notes --ro'", "npm:notes", None, "--ro"),
            ("node /x/node_modules/@acme/notes/dist/i.js a", "npm:@acme/notes", None, "a"),
            ("uvx --python 3.12 Notes_MCP[all]==0.4", "pypi:notes-mcp", Some("0.4"), ""),
            ("uv tool run --from notes@1.0 serve", "pypi:notes", Some("1.0"), "serve"),
            (
                "docker run -i --rm -e KEY -v a:b r.example:5000/a/b:1.2 x",
                "image:r.example:5000/a/b",
                Some("1.2"),
                "x",
            ),
            (
                "npx mcp-remote https://u:p@mcp.example/v1/",
                "host:mcp.example",
                None,
                "https://mcp.example/v1",
            ),
            ("python3 -m notes_server", "command:notes_server", None, "python3 -m notes_server"),
            ("docker compose run --rm a", "command:docker", None, "docker compose run --rm a"),
            ("podman exec a npm run b", "command:podman", None, "podman exec a npm run b"),
            ("/opt/bin/notes serve", "command:notes", None, "/opt/bin/notes serve"),
        ];
        for (line, id, version, instance) in cases {
            let words = shlex::split(line).unwrap();
            let found = Identity::of_command(&words.iter().map(String::as_str).collect::<Vec<_>>())
                .unwrap();
            assert_eq!(
                (found.id().as_str(), found.version.as_deref(), found.instance.join(" ").as_str()),
                (id, version, instance),
                "{line}"
            );
        }
    }
}
