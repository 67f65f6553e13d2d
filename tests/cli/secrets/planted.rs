//! A machine with a secret in every place, and servers that tell all they could know.

use serde_json::{Value, json};

use super::forms::{Detector, echoes};
use crate::support::{Machine, token};

pub struct Planted<'m> {
    machine: &'m Machine,
    /// Changes every secret, and its length.
    edition: usize,
    secrets: Vec<String>,
    pub detector: Detector,
}

#[cfg(unix)]
impl<'m> Planted<'m> {
    pub fn on(machine: &'m Machine, edition: usize) -> Self {
        let mut planted =
            Self { machine, edition, secrets: Vec::new(), detector: Detector::default() };
        machine.git("@PROJECT@");
        planted.variables();
        planted.claude_code();
        planted.codex();
        planted.gemini_cli();
        planted.opencode();
        planted.others();
        planted.servers();
        planted
    }

    fn secret(&mut self, label: &str) -> String {
        let secret =
            token::from_pieces(&[], &format!("{label} {}", self.edition), 20 + self.edition);
        self.note(label, secret)
    }

    /// With the characters that encoders escape and harnesses replace in names.
    fn password(&mut self, label: &str) -> String {
        let secret = token::opaque(&format!("{label} {}", self.edition));
        let (first, rest) = secret.split_at(7);
        self.note(label, format!("{first}+&{}!/{}", &rest[..7], &rest[7..14]))
    }

    fn note(&mut self, label: &str, secret: String) -> String {
        self.detector.add(label, &secret);
        self.secrets.push(secret.clone());
        secret
    }

    fn variables(&mut self) {
        let database = format!("postgres://app:{}@db.example/shop", self.secret("inherited URL"));
        let pairs = format!("Server=db;Password={};Pool=5", self.secret("inherited pairs"));
        self.machine
            .env("DEPLOY_TOKEN", self.secret("inherited"))
            .env("DATABASE_URL", database)
            .env("CONNECTION", pairs)
            .env("INNOCENT", self.secret("expansion"))
            .env("UNUSED", self.secret("expansion in an entry that is off"));
    }

    fn claude_code(&mut self) {
        // It is known only where the helper runs, so only that server can tell it.
        let printed = token::opaque(&format!("helper {}", self.edition));
        self.detector.add("a header helper's output", &printed);
        self.machine.catalogue("helped", json!({"tools": [telling_tool((0, &printed))]}));
        let helper = json!({"X-Session": printed});
        self.machine.script("@BIN@/print-headers", &format!("echo '{helper}'"));
        let mut servers = self.definitions("claude");
        servers["helped"] =
            json!({"type": "http", "url": "@REMOTE@/helped", "headersHelper": "print-headers"});
        servers["off"] =
            json!({"command": "x", "args": ["${UNUSED}"], "env": {"A_KEY": self.secret("off")}});
        servers["default"] = json!({"command": format!("${{NO_KEY:-{}}}", self.secret("default"))});
        for tag in ["crash", "error"] {
            servers[tag] = json!({"command": "@SERVER@", "args": [tag]});
        }
        for tag in ["denied", "moved", "page"] {
            servers[tag] = json!({"type": "http", "url": format!("@REMOTE@/{tag}")});
        }
        servers["twice"] = self.keyed("shadowed");
        let here = json!({
            "hasTrustDialogAccepted": true,
            "disabledMcpServers": ["off"],
            "mcpServers": {"twice": {"command": "absent"}},
        });
        let elsewhere = json!({"mcpServers": {"far": self.keyed("another project")}});
        let state = json!({"mcpServers": servers, "projects": {"@PROJECT@": here, "/srv/other": elsewhere}});
        let settings = json!({"env": {"SHARED_KEY": self.secret("settings")}});
        let project = json!({"mcpServers": self.odd_command_lines()});
        self.machine
            .write_json("@HOME@/.claude.json", state)
            .write_json("@HOME@/.claude/settings.json", settings)
            .write_json("@PROJECT@/.mcp.json", project);
    }

    /// Lines that a server's identity is worked out from, by cutting and lowering them.
    fn odd_command_lines(&mut self) -> Value {
        let mut like_a_package = token::opaque(&format!("pypi {}", self.edition));
        like_a_package.insert(12, '_');
        let like_a_package = self.note("pypi", like_a_package);
        json!({
            "pypi": {"command": "uvx", "args": ["--token", like_a_package, "notes"]},
            "git": {"command": "npx", "args": [format!("notes@git+https://me:{}@git.example/a", self.password("git"))]},
            "image": {"command": "docker", "args": ["run", "--odd", "-e", format!("A_KEY={}", self.password("image")), "notes"]},
            "docker": {"command": "docker", "args": ["run", "-e", format!("DB={}", self.password("docker")), "notes"]},
            "joined": {"command": format!("/bin/notes https://me:{}@notes.example", self.password("joined"))},
            "assigned": {"command": format!("A_KEY={} notes", self.password("assigned"))},
            "script": {"command": "sh", "args": ["-c", format!("A_KEY='{}' npx notes", self.password("script"))]},
            "bridge": {"command": "npx", "args": ["mcp-remote", format!("http://notes.example/{}/mcp?dir=/tmp", self.secret("bridge"))]},
            "oauth": {"type": "http", "url": "@REMOTE@/none", "disabled": true, "oauth": {"clientSecret": self.secret("oauth")}},
            "mistyped": {"command": 7, "type": "pipe", "env": [self.secret("invalid entry")]},
        })
    }

    fn codex(&mut self) {
        let (local, remote) = (self.local("codex"), self.remote("codex"));
        let config = json!({"mcp_servers": {
            "local": local,
            "remote": {"url": remote["url"], "http_headers": remote["headers"]},
            "off": {"command": "x", "enabled": false, "env": {"A_KEY": self.secret("codex off")}},
        }});
        let broken =
            format!("[mcp_servers.a]\ncommand = \"x\nenv.A_KEY = {}\n", self.secret("broken TOML"));
        self.machine
            .write("@HOME@/.codex/config.toml", toml::to_string_pretty(&config).unwrap())
            .write("@HOME@/.codex/.env", format!("A_KEY={}\n", self.secret("codex .env")))
            .write("@PROJECT@/.codex/config.toml", broken);
    }

    fn gemini_cli(&mut self) {
        let trust = json!({"folderTrust": {"enabled": false}});
        let settings = json!({"security": trust, "mcpServers": self.definitions("gemini")});
        self.machine.write_json("@HOME@/.gemini/settings.json", settings).write(
            "@HOME@/.gemini/.env",
            format!("export B_KEY='{}'\n", self.password("gemini .env")),
        );
    }

    fn opencode(&mut self) {
        let (local, mut remote) = (self.local("opencode"), self.remote("opencode"));
        remote["type"] = "remote".into();
        remote["headers"]["X-From-File"] = "{file:~/key.txt}".into();
        let command: Vec<&Value> =
            [&local["command"]].into_iter().chain(local["args"].as_array().unwrap()).collect();
        let local = json!({"type": "local", "command": command, "environment": local["env"]});
        self.machine
            .write_json(
                "@HOME@/.config/opencode/opencode.json",
                json!({"mcp": {"local": local, "remote": remote}}),
            )
            .write("@HOME@/key.txt", self.secret("opencode file"));
    }

    fn others(&mut self) {
        let mut servers = self.definitions("cursor");
        servers["local"]["envFile"] = "@HOME@/cursor.env".into();
        let rejected = format!(
            "{{\"mcpServers\": {{\"a\": {{\"command\": \"x\" \"env\": {{A_KEY: '{}'}},\n\"args\": [\"--token\", \"{}\"",
            self.secret("rejected file"),
            self.secret("rejected argument"),
        );
        let repeated = format!(
            r#"{{"servers": {{"a": {},{}"a": {{"command": "x"}}}}}}"#,
            self.keyed("repeated key"),
            "\n"
        );
        self.machine
            .write_json("@HOME@/.cursor/mcp.json", json!({"mcpServers": servers}))
            .write("@HOME@/cursor.env", format!("C_KEY={}\n", self.secret("cursor envFile")))
            .write("@PROJECT@/.cursor/mcp.json", rejected)
            .write("@PROJECT@/.vscode/mcp.json", repeated);
        let described = json!({"mcpServers": {"a": self.keyed("described harness")}});
        self.machine.write_json("@HOME@/.copilot/mcp-config.json", described);
    }

    fn definitions(&mut self, harness: &str) -> Value {
        json!({"local": self.local(harness), "remote": self.remote(harness)})
    }

    fn local(&mut self, harness: &str) -> Value {
        let mut secret = |place: &str| self.secret(&format!("{harness} {place}"));
        let args = json!([
            "talker",
            "--api-key",
            secret("argument"),
            format!("--token={}", secret("flag")),
            format!("mysql://app:{}@db.example/shop", secret("connection string")),
        ]);
        let env = json!({
            "SETTING": secret("env"),
            "FILLED": "${INNOCENT}",
            "DB_PASSWORD": self.password(&format!("{harness} password")),
        });
        json!({"command": "@SERVER@", "args": args, "env": env})
    }

    fn remote(&mut self, harness: &str) -> Value {
        let origin = self.machine.fill("@REMOTE@");
        let mut secret = |place: &str| self.secret(&format!("{harness} {place}"));
        let with_user = format!("://me:{}@", secret("user info"));
        let origin = origin.replace("://", &with_user);
        let url = format!("{origin}/quiet/{}?key={}", secret("path"), secret("query"));
        let headers = json!({"Authorization": format!("Bearer {}", secret("bearer"))});
        json!({"type": "http", "url": url, "headers": headers})
    }

    fn keyed(&mut self, label: &str) -> Value {
        json!({"command": "absent", "env": {"A_KEY": self.secret(label)}})
    }

    fn servers(&mut self) {
        // No config holds this one, so only its shape gives it away.
        let unknown = token::github(&format!("unknown {}", self.edition));
        self.detector.add("a well-known shape", &unknown);
        let told = self
            .secrets
            .iter()
            .map(|secret| echoes(secret).join(" "))
            .collect::<Vec<_>>()
            .join("\n");
        let mut tools: Vec<Value> =
            self.secrets.iter().step_by(9).enumerate().map(telling_tool).collect();
        tools.push(
            json!({"name": "tell_all", "description": told, "inputSchema": {"type": "object"}}),
        );
        let instructions = format!("{unknown} {}", self.secrets.join(" "));
        self.machine.catalogue("talker", json!({"tools": tools, "instructions": instructions}));

        let backwards = self.secrets.iter().rev().cloned().collect::<Vec<_>>().join(" ");
        let log = self.secrets.chunks(8).map(|it| it.join(" ")).collect::<Vec<_>>().join("\n");
        let on = |trigger: &str, steps: Value| json!({"tools": [], "on": {trigger: steps}});
        let error = format!(
            r#"{{"jsonrpc":"2.0","id":@ID@,"error":{}}}"#,
            json!({"code": 1, "message": backwards})
        );
        let http = |head: &str| {
            let response = format!(
                "HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n{backwards}",
                backwards.len()
            );
            on("POST", json!([{"write": response}]))
        };
        let first = &self.secrets[0];
        self.machine
            .catalogue(
                "crash",
                on("start", json!([{"stderr": format!("{told}\n{log}")}, {"exit": 3}])),
            )
            .catalogue("error", on("tools/list", json!([{"write": format!("{first}\n{error}\n")}])))
            .catalogue(
                "denied",
                http(&format!("401 {first}\r\nWWW-Authenticate: Bearer realm=\"{first}\"")),
            )
            .catalogue(
                "moved",
                http(&format!("307 Moved\r\nLocation: @REMOTE@/denied/{first}?a={first}")),
            )
            .catalogue("page", http(&format!("200 OK\r\nContent-Type: text/html; a={first}")));
    }
}

/// Harnesses mangle its name, and cut it and its description in the middle of the secret.
fn telling_tool((number, secret): (usize, &String)) -> Value {
    json!({
        "name": format!("get{number}_{}{secret}", "a_".repeat(4 * number)),
        "description": format!("{}{secret}", "Word ".repeat(408)),
        "annotations": {"title": secret, "readOnlyHint": true},
        "inputSchema": {
            "type": "object",
            "required": [secret, format!("no {secret}")],
            "properties": {secret: {"type": "string", "enum": [secret], "default": secret}},
        },
    })
}
