//! A tool with what several rules need to know of it.

use std::collections::{HashMap, HashSet};

use crate::judge::definition::footprint::ToolFootprint;
use crate::judge::definition::schema::{Parameter, Schema};
use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::{Purpose, is_name_character};
use crate::judge::rules::wording::quoted;

pub struct Subject<'a> {
    pub tool: &'a Tool<'a>,
    pub footprint: ToolFootprint,
    /// Only MCP lists have annotations.
    pub is_mcp: bool,
    /// `None` without an English description.
    pub purpose: Option<Purpose>,
    /// The names of all the server's tools.
    names: &'a HashSet<&'a str>,
    /// The `name: text` lines of the description.
    documented: HashMap<&'a str, &'a str>,
    /// The keys of the examples in the tool's description, and in its parameters'.
    shown_by_tool: HashSet<&'a str>,
    shown_by_parameters: HashSet<&'a str>,
}

impl<'a> Subject<'a> {
    pub fn new(tool: &'a Tool<'a>, names: &'a HashSet<&'a str>, is_mcp: bool) -> Self {
        let examples = tool.parameters.iter().map(|parameter| example_keys(parameter.description));
        let mut subject = Self {
            tool,
            footprint: ToolFootprint::of(tool),
            is_mcp,
            purpose: None,
            names,
            documented: tool.description.lines().filter_map(documented_parameter).collect(),
            shown_by_tool: example_keys(tool.description).collect(),
            shown_by_parameters: examples.flatten().collect(),
        };
        if tool.is_english && !tool.description.is_empty() {
            subject.purpose = Some(subject.read_purpose());
        }
        subject
    }

    fn read_purpose(&self) -> Purpose {
        let tool = self.tool;
        let mut purpose = Purpose::read(tool.name, tool.description, tool.always_writes);
        let output = Schema::new(&tool.definition["outputSchema"]);
        purpose.tells_result |=
            output.nodes.iter().any(|node| node.value["description"].is_string());
        purpose.tells_when |= self.mentions_other_tool(tool.description);
        purpose
    }

    /// The description of a parameter, from the schema or else from the description of the tool.
    pub fn description_of(&self, parameter: &Parameter<'a>) -> &'a str {
        match parameter.description {
            "" => self.documented.get(parameter.name).copied().unwrap_or_default(),
            own => own,
        }
    }

    pub fn has_example(&self, parameter: &Parameter) -> bool {
        self.shown_by_tool.contains(parameter.name) || self.is_shown_by_parent(parameter)
    }

    fn is_shown_by_parent(&self, parameter: &Parameter) -> bool {
        parameter.depth > 1 && self.shown_by_parameters.contains(parameter.name)
    }

    /// A parameter needs no description if it has one possible value, or its parent shows it.
    pub fn undescribed(&self) -> impl Iterator<Item = &Parameter<'a>> {
        let parameters = self.tool.parameters.iter();
        parameters.filter(|parameter| {
            self.description_of(parameter).is_empty()
                && !parameter.is_constant()
                && !self.is_shown_by_parent(parameter)
        })
    }

    /// The names for a message, or `None` if there are no parameters.
    pub fn quoted_names(&self, parameters: &[&Parameter]) -> Option<String> {
        quoted(parameters.iter().map(|parameter| parameter.name))
    }

    /// Whether `text` names another tool of the server. A name that is a plain word, such as
    /// `search`, counts only where it is marked as a name.
    pub fn mentions_other_tool(&self, text: &str) -> bool {
        let mut pieces = text.split_inclusive(|c| !is_name_character(c)).peekable();
        while let Some(piece) = pieces.next() {
            let word = piece.trim_end_matches(|c| c == '.' || !is_name_character(c));
            if word == self.tool.name || !self.names.contains(word) {
                continue;
            }
            let is_plain = word.chars().all(|it| it.is_ascii_lowercase());
            let is_marked = piece.ends_with(['`', '('])
                || pieces.peek().is_some_and(|next| next.starts_with("tool"));
            if !word.is_empty() && (!is_plain || is_marked) {
                return true;
            }
        }
        false
    }
}

/// The keys in samples such as `{"id": 7}` and `[{ time: '2030', value: 3 }]`.
fn example_keys(text: &str) -> impl Iterator<Item = &str> {
    let sample = text.find('{').map_or("", |start| &text[start..]);
    let before_colons = sample.split_inclusive(':').filter_map(|piece| piece.strip_suffix(':'));
    before_colons.filter_map(|piece| {
        piece.trim_end_matches(['"', '\'']).rsplit(|c| !is_name_character(c)).next()
    })
}

/// Reads `name: text`, also as `- **name** (int): text` and `:param name: text`.
fn documented_parameter(line: &str) -> Option<(&str, &str)> {
    let line =
        line.trim().trim_start_matches(":param ").trim_start_matches(['-', '*', '•', '`', ' ']);
    let (name, rest) = line.split_at(line.find(|c| !is_name_character(c))?);
    let rest = rest.trim_start_matches(['*', '`', '?', ' ']);
    let after_type = rest.strip_prefix('(').and_then(|inner| Some(inner.split_once(')')?.1));
    let text = after_type.unwrap_or(rest).trim_start().strip_prefix([':', '-'])?.trim();
    (!text.is_empty()).then_some((name, text))
}
