//! What an entry runs: the packages, images, repositories and hosts behind it, free of credentials.

mod container;
mod installed;
mod runner;
mod software;
mod spec;

use harnesses::Host;
use harnesses::model::entry::{Entry, Transport};
use harnesses::model::launch::Target;

use installed::Lookup;
pub use software::{Found, Role, Software, Source};

/// Packages that pass messages on to a server.
const BRIDGES: [&str; 3] = ["mcp-remote", "mcp-proxy", "supergateway"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// What the entry is known by.
    pub server: Software,
    pub others: Vec<(Role, Software)>,
    /// What tells two instances apart: the server's own arguments, or its URL. Unmasked.
    pub instance: Vec<String>,
}

impl Identity {
    fn new(server: Software, instance: Vec<String>) -> Self {
        Self { server, others: Vec::new(), instance }
    }

    /// Of what the entry would launch, else of what is written. With a `host`, a command that a
    /// package installed there is that package.
    pub fn of_entry(entry: &Entry, host: Option<&Host>) -> Option<Self> {
        let launch = entry.launch.as_ref().and_then(|launch| launch.as_ref().ok());
        let (words, process) = match launch.map(|it| &it.target) {
            Some(Target::Stdio(process)) => (process.words().collect(), Some(process)),
            Some(Target::Remote(remote)) => return Self::of_url(remote.url()),
            None if entry.transport == Some(Transport::Stdio) => (entry.written.words(), None),
            None => return Self::of_url(entry.written.url()?.text()),
        };
        let mut identity = runner::identify(&words)?;
        if let Some(host) = host {
            let folder = process.map_or_else(|| host.cwd.clone(), |it| it.working_folder(host));
            identity.resolve(&Lookup {
                host,
                env: process.map_or(&host.env, |it| &it.env),
                folder,
            });
        }
        Some(identity.through_bridge())
    }

    pub fn of_url(url: &str) -> Option<Self> {
        let mut url = url::Url::parse(url).ok()?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let host =
            Software::new(Source::Host, format!("{}{port}", url.host_str()?), Found::Elsewhere);
        _ = (url.set_username(""), url.set_password(None));
        Some(Self::new(host, vec![url.as_str().trim_end_matches('/').to_owned()]))
    }

    pub fn of_command(words: &[&str]) -> Option<Self> {
        runner::identify(words).map(Self::through_bridge)
    }

    pub fn id(&self) -> String {
        self.server.id()
    }

    /// The server first.
    pub fn software(&self) -> impl Iterator<Item = (Role, &Software)> {
        let others = self.others.iter().map(|(role, software)| (*role, software));
        [(Role::Server, &self.server)].into_iter().chain(others)
    }

    fn software_mut(&mut self) -> impl Iterator<Item = &mut Software> {
        [&mut self.server].into_iter().chain(self.others.iter_mut().map(|(_, software)| software))
    }

    /// Adds what another command of the same entry runs.
    fn beside(mut self, other: Self) -> Self {
        let role = if other.server.source.is_package() { Role::Step } else { Role::Helper };
        let rest = other.others.into_iter().filter(|(role, _)| *role != Role::Alias);
        self.others.extend([(role, other.server)].into_iter().chain(rest));
        self
    }

    fn is_bridge(&self) -> bool {
        BRIDGES.contains(&self.server.name.as_str())
    }

    /// A bridge to a remote server is that server.
    fn through_bridge(self) -> Self {
        let url = self.instance.iter().find(|word| self.is_bridge() && word.starts_with("http"));
        let Some(remote) = url.and_then(|url| Self::of_url(url)) else { return self };
        let demoted = |(role, it): (Role, &Software)| {
            (if role == Role::Step { role } else { Role::Helper }, it.clone())
        };
        Self { others: self.software().map(demoted).collect(), ..remote }
    }

    fn resolve(&mut self, lookup: &Lookup) {
        let helpers = self.others.iter().filter_map(|(_, it)| lookup.package(&it.found));
        let helpers: Vec<_> = helpers.map(|package| (Role::Helper, package)).collect();
        self.others.extend(helpers);
        // An interpreter without a known script says nothing of the server.
        let is_runner = crate::base::redact::arguments::is_known_program(&self.server.name);
        if let Some(package) = lookup.package(&self.server.found).filter(|_| !is_runner) {
            let command = std::mem::replace(&mut self.server, package);
            self.others.extend((command.id() != self.id()).then_some((Role::Alias, command)));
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
