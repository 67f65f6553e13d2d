//! What an entry runs: the packages, images, repositories and hosts behind it, free of credentials.

mod container;
mod installed;
mod pattern;
mod runner;
mod software;
mod spec;

use harnesses::Host;
use harnesses::model::entry::{Entry, Transport};
use harnesses::model::launch::Target;

use crate::base::redact::arguments::is_known_program;
use installed::Lookup;
pub use installed::releases_in;
pub use pattern::Pattern;
pub use software::{Origin, Role, Software, Source};

/// Packages that pass messages on to a server.
const BRIDGES: [&str; 3] = ["mcp-remote", "mcp-proxy", "supergateway"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The software that identifies the entry.
    pub server: Software,
    /// What the entry runs in addition.
    others: Vec<(Role, Software)>,
    /// What tells two instances apart: the server's own arguments, or its URL. Unmasked.
    pub instance: Vec<String>,
}

impl Identity {
    fn new(server: Software, instance: &[&str]) -> Self {
        Self { server, others: Vec::new(), instance: Vec::new() }.with_instance(instance)
    }

    fn with_instance(self, words: &[&str]) -> Self {
        Self { instance: words.iter().map(|word| (*word).to_owned()).collect(), ..self }
    }

    fn add(&mut self, role: Role, software: impl IntoIterator<Item = Software>) {
        self.others.extend(software.into_iter().map(|software| (role, software)));
    }

    /// Identifies what the entry would launch or, if it cannot be launched, what is written in it.
    /// With a `host`, an installed command is traced to the package that installed it.
    pub fn of_entry(entry: &Entry, host: Option<&Host>) -> Option<Self> {
        let (words, process) = match entry.target() {
            Some(Target::Stdio(process)) => (process.words().collect(), Some(process)),
            Some(Target::Remote(remote)) => return Self::of_url(remote.url()),
            None if entry.transport == Some(Transport::Stdio) => (entry.written.words(), None),
            None => return Self::of_url(entry.written.url()?.text()),
        };
        let mut identity = runner::identify(&words)?;
        if let Some(host) = host {
            let folder =
                process.map_or_else(|| host.cwd.clone(), |process| process.working_folder(host));
            let env = process.map_or(&host.env, |process| &process.env);
            identity.resolve(&Lookup { host, env, folder });
        }
        Some(identity.behind_bridge())
    }

    pub fn of_url(url: &str) -> Option<Self> {
        let mut url = url::Url::parse(url).ok()?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let host =
            Software::new(Source::Host, format!("{}{port}", url.host_str()?), Origin::Elsewhere);
        _ = (url.set_username(""), url.set_password(None));
        Some(Self::new(host, &[url.as_str().trim_end_matches('/')]))
    }

    pub fn of_command(words: &[&str]) -> Option<Self> {
        runner::identify(words).map(Self::behind_bridge)
    }

    pub fn id(&self) -> String {
        self.server.id()
    }

    /// All the software that the entry runs, the server first.
    pub fn software(&self) -> impl Iterator<Item = (Role, &Software)> {
        let others = self.others.iter().map(|(role, software)| (*role, software));
        [(Role::Server, &self.server)].into_iter().chain(others)
    }

    fn software_mut(&mut self) -> impl Iterator<Item = &mut Software> {
        [&mut self.server].into_iter().chain(self.others.iter_mut().map(|(_, software)| software))
    }

    /// Adds what another command of the same entry runs.
    fn including(mut self, other: Self) -> Self {
        let role = if other.server.source.is_package() { Role::Step } else { Role::Helper };
        self.add(role, [other.server]);
        self.others.extend(other.others.into_iter().filter(|(role, _)| *role != Role::Alias));
        self
    }

    fn is_bridge(&self) -> bool {
        BRIDGES.contains(&self.server.name.as_str())
    }

    /// If the server is a bridge to a URL, identifies the entry by that URL instead.
    fn behind_bridge(self) -> Self {
        let url = self.instance.iter().find(|word| self.is_bridge() && word.starts_with("http"));
        let Some(remote) = url.and_then(|url| Self::of_url(url)) else { return self };
        let demoted = |(role, software): (Role, &Software)| {
            (if role == Role::Step { role } else { Role::Helper }, software.clone())
        };
        Self { others: self.software().map(demoted).collect(), ..remote }
    }

    /// Traces the installed commands to their packages.
    fn resolve(&mut self, lookup: &Lookup) {
        let helpers = self.others.iter().filter_map(|(_, other)| lookup.package(&other.origin));
        self.add(Role::Helper, helpers.collect::<Vec<_>>());
        // An interpreter without a known script says nothing about the server.
        let is_runner = is_known_program(&self.server.name);
        if let Some(package) = lookup.package(&self.server.origin).filter(|_| !is_runner) {
            let command = std::mem::replace(&mut self.server, package);
            self.add(Role::Alias, (command.id() != self.id()).then_some(command));
        }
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
            (
                "uvx --from git+https://u:p/w@g.example/a/b.git@v1.2 c",
                "git:g.example/a/b",
                Some("v1.2"),
                "c",
            ),
            (
                "uvx --from 'n @ git+ssh://git@g.example:22/a/b#subdirectory=s' c",
                "git:g.example/a/b",
                None,
                "c",
            ),
            ("npx -y github:acme/notes#main", "git:github.com/acme/notes", Some("main"), ""),
            ("npx -y acme/notes", "git:github.com/acme/notes", None, ""),
            ("go run g.example/a/b@v1.2.0 x", "git:g.example/a/b", Some("v1.2.0"), "x"),
            ("deno run -A npm:notes@1.2.3 x", "npm:notes", Some("1.2.3"), "x"),
            ("bash -lc 'cd /a; npx notes 2>log | tee out'", "npm:notes", None, ""),
            ("cmd /c set A=b && npx notes", "npm:notes", None, ""),
            ("wsl -d Ubuntu -e bash -c 'uvx notes'", "pypi:notes", None, ""),
            ("op run -- npx notes", "npm:notes", None, "op run -- npx notes"),
            ("cmd /c 'node a.js'", "command:a.js", None, "cmd /c node a.js"),
            ("bash /opt/notes.sh", "command:notes.sh", None, "bash /opt/notes.sh"),
            ("uv --directory /a run notes", "command:notes", None, "uv --directory /a run notes"),
            ("sh -c 'notes -p a;Kp2mQ'", "command:notes", None, "sh -c notes -p a;Kp2mQ"),
        ];
        for (line, id, version, instance) in cases {
            let words = shlex::split(line).unwrap();
            let found = Identity::of_command(&words.iter().map(String::as_str).collect::<Vec<_>>())
                .unwrap();
            assert_eq!(
                (
                    found.id().as_str(),
                    found.server.version.as_deref(),
                    found.instance.join(" ").as_str()
                ),
                (id, version, instance),
                "{line}"
            );
        }
    }
}
