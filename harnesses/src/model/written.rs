//! A definition's values as written, in terms common to all harnesses.
//!
//! The reading is deliberately tolerant: it takes any harness's keys and any shape, because the
//! secrets of an invalid or foreign entry need finding and masking too.

use secrecy::{ExposeSecret, SecretString};

use super::entry::Transport;
use super::placeholder;
use crate::document::{Location, Node, Value};

#[derive(Clone, Debug, Default)]
pub struct Written {
    /// The program comes before its arguments.
    pub settings: Vec<Setting>,
    /// It names variables whose values are sent as headers.
    pub refers_to_credentials: bool,
    /// It has `env_vars`, a list of variables to pass on.
    pub lists_variables: bool,
    pub timeouts: Vec<Timeout>,
    says_sse: bool,
}

/// A number under a key that has "timeout" in its name.
#[derive(Clone, Debug)]
pub struct Timeout {
    pub key: String,
    pub count: f64,
    pub at: Location,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub field: Field,
    /// The key that it stands under: a variable's or header's name, or `args`, `url` and so on.
    pub name: String,
    pub value: SecretString,
    pub at: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Program,
    Argument,
    Folder,
    Env,
    Url,
    Header,
    /// A shell command that prints headers, or the value of one header or variable.
    HeaderHelper,
    /// OAuth settings, and any other key that may hold a credential.
    Other,
}

/// Keys whose strings name things and are never credentials.
const NAMING_KEYS: &[&str] = &[
    "type",
    "description",
    "tools",
    "enabled_tools",
    "disabled_tools",
    "includeTools",
    "excludeTools",
    "enabledTools",
    "disabledTools",
    "autoApprove",
    "alwaysAllow",
    "envFile",
    "exposure",
    "toolExposure",
];

/// Keys that take the names of variables, where people paste the value by mistake.
const VARIABLE_KEYS: &[&str] =
    &["env_vars", "env_http_headers", "bearer_token_env_var", "http_headers_helper_env_vars"];

impl Setting {
    pub fn text(&self) -> &str {
        self.value.expose_secret()
    }
}

impl Written {
    pub fn of(definition: &Node) -> Self {
        let credential_keys = ["bearer_token_env_var", "env_http_headers"];
        let refers_to_credentials = credential_keys.iter().any(|key| definition.get(key).is_some());
        let says_sse = definition.text("type") == Some("sse");
        let lists_variables = definition.get("env_vars").is_some();
        let mut written =
            Self { refers_to_credentials, lists_variables, says_sse, ..Self::default() };
        written.read(definition);
        written
    }

    fn read(&mut self, definition: &Node) {
        match definition.get("command") {
            // Zed's older shape nests the whole launch.
            Some(nested) if nested.as_table().is_some() => self.read(nested),
            command => {
                let start = self.settings.len();
                if let Some(command) = command.or(definition.get("path")) {
                    self.collect(Field::Argument, "command", command);
                }
                if let Some(first) = self.settings.get_mut(start) {
                    first.field = Field::Program;
                }
            }
        }
        for (key, node) in definition.members() {
            if let Some(count) = node.as_number().filter(|_| key.contains("timeout")) {
                self.timeouts.push(Timeout { key: key.to_owned(), count, at: node.at.clone() });
            }
            let field = match key {
                "command" | "path" => continue,
                _ if NAMING_KEYS.contains(&key) => continue,
                _ if VARIABLE_KEYS.contains(&key) => {
                    self.collect_pasted_values(key, node);
                    continue;
                }
                "args" => Field::Argument,
                "cwd" => Field::Folder,
                "env" | "environment" => Field::Env,
                "url" | "httpUrl" | "serverUrl" => Field::Url,
                "headers" | "http_headers" => Field::Header,
                "headersHelper" | "http_headers_helper" => Field::HeaderHelper,
                _ => Field::Other,
            };
            self.collect(field, key, node);
        }
    }

    fn collect(&mut self, field: Field, name: &str, node: &Node) {
        match &node.value {
            Value::List(items) => items.iter().for_each(|item| self.collect(field, name, item)),
            Value::Table(_) => {
                node.members().for_each(|(key, member)| self.collect(field, key, member))
            }
            _ if field == Field::Other && node.as_str().is_none() => {}
            _ => self.settings.extend(node.as_text().map(|text| Setting {
                field,
                name: name.to_owned(),
                value: text.into(),
                at: node.at.clone(),
            })),
        }
    }

    fn collect_pasted_values(&mut self, key: &str, node: &Node) {
        let mut names = Self::default();
        names.collect(Field::Other, key, node);
        let pasted = names.settings.into_iter().filter(|setting| !names_variable(setting.text()));
        self.settings.extend(pasted.map(|setting| Setting { name: key.to_owned(), ..setting }));
    }

    pub fn all(&self, field: Field) -> impl Iterator<Item = &Setting> {
        self.settings.iter().filter(move |setting| setting.field == field)
    }

    /// The program and its arguments.
    pub fn command_line(&self) -> impl Iterator<Item = &Setting> {
        self.all(Field::Program).chain(self.all(Field::Argument))
    }

    /// The text of [`Self::command_line`].
    pub fn words(&self) -> Vec<&str> {
        self.command_line().map(Setting::text).collect()
    }

    pub fn url(&self) -> Option<&Setting> {
        self.all(Field::Url).next()
    }

    pub fn likely_transport(&self) -> Option<Transport> {
        if self.all(Field::Program).next().is_some() {
            return Some(Transport::Stdio);
        }
        self.url().map(|_| if self.says_sse { Transport::Sse } else { Transport::Http })
    }
}

/// A token may be a valid name too, but few names are long and mix digits with small letters.
fn names_variable(text: &str) -> bool {
    let mixed = text.contains(char::is_lowercase) && text.contains(|c: char| c.is_ascii_digit());
    text.len() < 16 || !mixed || !placeholder::find_all(text).is_empty()
}
