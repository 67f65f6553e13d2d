//! One definition on its way from a file to an entry.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Format;
use crate::document::{Diagnostic, Node};
use crate::model::entry::{Entry, Scope, State, Stop, Transport};
use crate::model::launch::RemoteProtocol;
use crate::model::offer::filter::{Filter, NameList};
use crate::reading::Reading;
use crate::reading::shape::{ANY_LIST, ANY_OBJECT, Fields, Shape, TEXT_MAP};
use crate::reading::vocabulary::Purpose;

pub struct Server {
    pub entry: Entry,
    pub format: &'static Format,
    pub as_written: Node,
    /// The definition in the usual keys.
    pub(super) node: Node,
    /// The keys from the file's root down to the table that holds it.
    pub table: &'static [&'static str],
    /// `None` if the definition is invalid.
    pub reach: Option<Reach>,
    /// The folder of the plugin or extension that brings it.
    pub plugin_root: Option<PathBuf>,
    /// The user's stored answers to an extension's questions, by placeholder.
    pub answers: HashMap<String, Node>,
}

/// Whether a server is started as a process or contacted at a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Local,
    Remote(RemoteProtocol),
}

/// The keys whose types are checked, where the harness reads them.
const TYPES: Fields = &[
    ("command", Shape::Text),
    ("args", ANY_LIST),
    ("env", ANY_OBJECT),
    ("url", Shape::Text),
    ("serverUrl", Shape::Text),
    ("headers", ANY_OBJECT),
    ("tools", ANY_LIST),
];

/// The keys that list the tools to keep, and those to hide.
const KEEP_KEYS: [&str; 3] = ["tools", "includeTools", "enabledTools"];
pub const DROP_KEYS: [&str; 2] = ["disabledTools", "excludeTools"];

impl Server {
    pub fn new(
        reading: &mut Reading,
        format: &'static Format,
        name: &str,
        scope: Scope,
        as_written: &Node,
    ) -> Self {
        let mut node = as_written.clone();
        (format.normalize)(&mut node);
        let entry = Entry::new(name, scope, &node);
        let as_written = as_written.clone();
        let mut server = Self {
            entry,
            format,
            as_written,
            node,
            table: format.vocabulary.table,
            reach: None,
            plugin_root: None,
            answers: HashMap::new(),
        };
        server.apply_switch(reading.harness);
        server.validate(reading);
        server
    }

    /// A key's value, if the harness reads that key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.node.given(key).filter(|_| self.format.keys.contains(&key))
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn url(&self) -> Option<&str> {
        self.text("serverUrl").or_else(|| self.text("url"))
    }

    /// A list of tools. Only `includeTools` takes patterns; elsewhere a lone `*` stands for all.
    pub fn list(&self, key: &'static str) -> Option<NameList> {
        let list = NameList::of(&self.node, key).filter(|_| self.format.keys.contains(&key))?;
        let is_pattern: fn(&str) -> bool =
            if key == "includeTools" { |item| item.contains('*') } else { |item| item == "*" };
        Some(list.with_patterns(is_pattern))
    }

    pub fn filter(&self) -> Filter {
        let first = |keys: &[&'static str]| keys.iter().find_map(|key| self.list(key));
        Filter { keep: first(&KEEP_KEYS), drop: first(&DROP_KEYS) }
    }

    fn apply_switch(&mut self, harness: &str) {
        for (key, off) in [("disabled", true), ("enabled", false)] {
            let Some(switch) = self.node.switch(key, off) else { continue };
            if self.format.keys.contains(&key) {
                self.entry.stop_loading(Stop::switched_off(key, switch));
            } else if self.format.unconfirmed_keys.contains(&key) {
                let clause = format!("whether {harness} honours `{key}` is not known");
                let reason = Diagnostic::explanation(clause).fix(format!("Remove `{key}`"));
                self.entry.stop_loading(State::Unknown.because(reason.at(&switch.at)));
            }
        }
    }

    fn validate(&mut self, reading: &mut Reading) {
        let format = self.format;
        let name = self.entry.name.clone();
        // A plugin's files are not the user's to mend, and often serve several harnesses.
        if self.entry.scope != Scope::Plugin {
            let known = [format.keys, format.unconfirmed_keys, &["type"]].concat();
            format.vocabulary.report_ignored_keys(reading, &name, &self.node, &known);
        }
        match self.type_fault().map_or_else(|| self.find_reach(), Err) {
            Ok(reach) => {
                self.reach = Some(reach);
                self.entry.transport = Some(match reach {
                    Reach::Local => Transport::Stdio,
                    Reach::Remote(RemoteProtocol::Sse) => Transport::Sse,
                    Reach::Remote(_) if self.node.text("type") == Some("sse") => Transport::Sse,
                    Reach::Remote(_) => Transport::Http,
                });
            }
            // A switch alone is a whole entry for a server that is defined elsewhere.
            Err(_) if !self.entry.loads() => {}
            Err(_) if format.extension_settings && self.only_holds_settings() => {
                let reason =
                    Diagnostic::explanation("an extension decides whether and how it starts")
                        .fix(format!("Look the server up in {}'s MCP settings", reading.harness));
                self.entry.stop_loading(State::Unknown.because(reason));
            }
            Err(fault) => {
                let problem = Diagnostic::invalid_entry(reading.harness, &fault).server(&name);
                self.entry.stop_loading(reading.invalid(problem));
            }
        }
    }

    fn only_holds_settings(&self) -> bool {
        self.node.as_table().is_some()
            && self.entry.transport.is_none()
            && self.get("args").is_none()
    }

    fn type_fault(&self) -> Option<Diagnostic> {
        let name = self.entry.name.as_str();
        let mistyped = |key, shape: &Shape| shape.fault(&[name, key], self.get(key)?);
        ANY_OBJECT
            .fault(&[name], &self.node)
            .or_else(|| TYPES.iter().find_map(|(key, shape)| mistyped(key, shape)))
            .or_else(|| mistyped("env", &TEXT_MAP).filter(|_| self.format.only_text_in_env))
    }

    fn find_reach(&self) -> Result<Reach, Diagnostic> {
        let format = self.format;
        let url_key = ["serverUrl", "url"].into_iter().find(|key| format.keys.contains(key));
        let lacks = |keys: &str| Err(Diagnostic::lacking(keys, &self.node));
        let (local, remote) = (self.text("command").is_some(), self.url().is_some());
        match (self.reach_by_type()?, url_key) {
            (None | Some(Reach::Local), _) if local => Ok(Reach::Local),
            (None, _) if remote => Ok(Reach::Remote(format.untyped_url)),
            (Some(reach @ Reach::Remote(_)), _) if remote => Ok(reach),
            (_, None)
                if self.node.get("url").or(self.node.find(&["transport", "url"])).is_some() =>
            {
                let fix = format.vocabulary.advice_on(Purpose::Url).unwrap_or("Add `command`");
                Err(Diagnostic::malformed(&self.node.at, "a URL in place of `command`", fix))
            }
            (Some(Reach::Local), _) | (_, None) => lacks("`command`"),
            (Some(Reach::Remote(_)), Some(key)) => lacks(&format!("`{key}`")),
            (None, Some(key)) => lacks(&format!("`command` or `{key}`")),
        }
    }

    fn reach_by_type(&self) -> Result<Option<Reach>, Diagnostic> {
        let types = self.format.types;
        let Some(node) = self.node.get("type").filter(|_| !types.is_empty()) else {
            return Ok(None);
        };
        match types.iter().find(|(word, _)| node.as_str() == Some(word)) {
            Some((_, protocol)) => Ok(Some(protocol.map_or(Reach::Local, Reach::Remote))),
            None => {
                let words: Vec<String> =
                    types.iter().map(|(word, _)| format!("`{word}`")).collect();
                let fix = format!("Set `type` to one of {}", words.join(", "));
                Err(Diagnostic::malformed(&node.at, "an unknown word in `type`", fix))
            }
        }
    }
}
