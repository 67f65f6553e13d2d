//! Plugins in the Agent Plugins layout, whose entries are strict and have two placeholders.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::document::{Diagnostic, Document, Node};
use crate::host::normalize;
use crate::model::placeholder::{self, Form, Placeholder};
use crate::reading::shape::Shape::{self, Text};
use crate::reading::shape::{TEXT_MAP, TEXTS, nullable};

pub const FILE: &str = "mcp.json";

const ROOT: &str = "PLUGIN_ROOT";
const DATA: &str = "PLUGIN_DATA";
const STDIO: Shape = nullable(&[
    ("type", Text),
    ("command", Text),
    ("args", TEXTS),
    ("env", TEXT_MAP),
    ("cwd", Text),
]);
const HTTP: Shape = nullable(&[("type", Text), ("url", Text), ("headers", TEXT_MAP)]);

/// Headers that Codex keeps for itself, and drops from a plugin's.
const RESERVED_HEADERS: &[&str] = &[
    "accept",
    "authorization",
    "content-type",
    "host",
    "mcp-protocol-version",
    "mcp-session-id",
    "user-agent",
];

pub struct PortablePlugin {
    root: PathBuf,
    data: PathBuf,
}

pub fn declares_schema(root: &Node) -> bool {
    let schema = root.text("$schema");
    schema.is_some_and(|url| url.starts_with("https://agent-plugins.org/schemas/"))
}

/// The file of servers, with a fault if it does not declare the layout too.
pub fn checked(mut document: Document) -> Document {
    if !declares_schema(&document.root) {
        let fix = "Add the Agent Plugins `$schema`";
        let fault = Diagnostic::malformed(&document.root.at, "a missing `$schema`", fix);
        document.fault.get_or_insert(fault);
    }
    document
}

/// Whether Codex replaces `placeholder` in a plugin's `file`.
pub fn expands(file: &Path, placeholder: &Placeholder) -> bool {
    file.ends_with(FILE) && is_plugin_folder(placeholder)
}

fn is_plugin_folder(placeholder: &Placeholder) -> bool {
    placeholder.form == Form::Braced
        && placeholder.default.is_none()
        && [ROOT, DATA].contains(&placeholder.name)
}

impl PortablePlugin {
    pub fn new(root: &Path, codex_home: &Path, name: &str, market: &str) -> Self {
        let digest = hex::encode(Sha256::digest(format!("{market}\0{name}")));
        Self { root: root.into(), data: codex_home.join("plugins/data/agent-plugins").join(digest) }
    }

    /// Rewrites a definition with the keys of `config.toml`.
    pub fn translate(&self, written: &Node) -> Result<Node, Diagnostic> {
        let definition = match written.text("type") {
            Some("stdio") => self.stdio(strictly_checked(written, &STDIO)?)?,
            Some("streamable-http") => http(strictly_checked(written, &HTTP)?),
            _ => {
                let fix = "Set `type` to `stdio` or `streamable-http`";
                let cause = "a missing or unsupported `type`";
                return Err(Diagnostic::malformed(&written.at, cause, fix));
            }
        };
        Ok(Node::from_json(&written.at, &definition))
    }

    fn stdio(&self, written: &Node) -> Result<Value, Diagnostic> {
        let text = |key| written.text(key);
        let outside = |key: &str| {
            let fix = format!("Start `{key}` with `./` and keep it inside the plugin");
            let cause = format!("a `{key}` that is no path within the plugin");
            Diagnostic::malformed(&written.at, cause, fix)
        };
        let command = match text("command") {
            Some(path) if path.contains(['/', '\\']) => {
                Some(within(&self.root, path).ok_or_else(|| outside("command"))?)
            }
            bare => bare.map(PathBuf::from),
        };
        let cwd = self.folder(text("cwd").unwrap_or("./")).ok_or_else(|| outside("cwd"))?;
        let arguments = written.strings_of("args");
        let own = [(ROOT, &self.root), (DATA, &self.data)];
        let env: Map<String, Value> = written
            .pairs_of("env")
            .map(|(name, value)| (name.into(), self.expand(value).into()))
            .chain(own.map(|(name, path)| (name.into(), path.to_string_lossy().into())))
            .collect();
        Ok(json!({
            "command": command.as_deref().map(Path::to_string_lossy),
            "args": arguments.map(|word| self.expand(word)).collect::<Value>(),
            "env": env,
            "cwd": cwd.to_string_lossy(),
        }))
    }

    fn folder(&self, written: &str) -> Option<PathBuf> {
        let below = |name: &str, base: &Path| {
            let rest = written.strip_prefix(&format!("${{{name}}}"))?;
            within(base, &format!(".{rest}/"))
        };
        within(&self.root, written).or(below(ROOT, &self.root)).or(below(DATA, &self.data))
    }

    fn expand(&self, text: &str) -> String {
        placeholder::expand(text, |found| {
            let path = if found.name == ROOT { &self.root } else { &self.data };
            is_plugin_folder(found).then(|| path.to_string_lossy().into_owned())
        })
    }
}

/// The path in `folder` that `./relative` names, unless it leads out.
pub fn within(folder: &Path, relative: &str) -> Option<PathBuf> {
    let relative = Path::new(relative.strip_prefix("./")?);
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    relative.components().all(stays).then(|| normalize(&folder.join(relative)))
}

fn http(written: &Node) -> Value {
    let headers: Map<String, Value> = written
        .members_of("headers")
        .filter(|(name, _)| !RESERVED_HEADERS.contains(&name.to_ascii_lowercase().as_str()))
        .map(|(name, value)| (name.to_owned(), value.to_json()))
        .collect();
    json!({"url": written.text("url"), "http_headers": headers})
}

/// `written`, if it has no other keys than those of `shape` and those are of the right types.
fn strictly_checked<'n>(written: &'n Node, shape: &Shape) -> Result<&'n Node, Diagnostic> {
    let keys = shape.keys();
    let unknown = written.members().filter(|(key, _)| !keys.contains(key));
    let unknown = unknown.map(|(key, node)| {
        Diagnostic::malformed(&node.at, format!("the unknown key `{key}`"), "Remove it")
    });
    unknown.chain(shape.fault(&[], written)).next().map_or(Ok(written), Err)
}
