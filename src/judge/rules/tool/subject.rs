//! A tool with what several rules need to know of it.

use std::collections::{HashMap, HashSet};

use crate::judge::definition::footprint::ToolFootprint;
use crate::judge::definition::own_text::{Repeated, is_unrelated};
use crate::judge::definition::rivals::rivals;
use crate::judge::definition::schema::{Parameter, Schema};
use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::{
    Purpose, is_name_character, name_stems, specific_words, stem, words,
};

/// Any number of parameters can be looked for in a description, so only its start is searched.
const MAX_SENTENCES: usize = 50;

/// What is known of all the tools of a server.
pub struct Siblings<'a> {
    /// For each tool, the sentences of its description that are about that tool.
    own_texts: Vec<String>,
    names: HashSet<&'a str>,
    repeated: Repeated<'a>,
    rivals: Vec<Option<&'a str>>,
    /// By tool. Empty unless most descriptions are unrelated to their tools.
    unrelated: Vec<bool>,
}

pub struct Subject<'a> {
    pub tool: &'a Tool<'a>,
    pub footprint: ToolFootprint,
    /// Only MCP lists have annotations.
    pub is_mcp: bool,
    /// The sentences of the description that are about this tool. Only they earn credit.
    pub own_text: &'a str,
    /// `None` without an English description.
    pub purpose: Option<Purpose>,
    /// Another tool of the server whose name means much the same.
    pub rival: Option<&'a str>,
    /// Its description has nothing to do with it, as for most of the server's tools.
    pub has_unrelated_description: bool,
    siblings: &'a Siblings<'a>,
    /// The `name: text` lines of the description.
    documented: HashMap<&'a str, &'a str>,
    /// The keys of the examples in the tool's description, and in its parameters'.
    shown_by_tool: HashSet<&'a str>,
    shown_by_parameters: HashSet<&'a str>,
}

impl<'a> Siblings<'a> {
    pub fn new(tools: &[Tool<'a>]) -> Self {
        let repeated = Repeated::new(tools);
        let unrelated: Vec<bool> = tools.iter().map(is_unrelated).collect();
        let count = unrelated.iter().filter(|is_unrelated| **is_unrelated).count();
        Self {
            own_texts: tools.iter().map(|tool| repeated.own_text(tool)).collect(),
            names: tools.iter().map(|tool| tool.name).collect(),
            repeated,
            rivals: rivals(tools),
            unrelated: if count > 1 && count * 3 > tools.len() * 2 {
                unrelated
            } else {
                Vec::new()
            },
        }
    }
}

impl<'a> Subject<'a> {
    /// `index` is the tool's place among its `siblings`.
    pub fn new(tool: &'a Tool<'a>, index: usize, siblings: &'a Siblings<'a>, is_mcp: bool) -> Self {
        let examples = tool.parameters.iter().map(|parameter| example_keys(parameter.description));
        let mut subject = Self {
            tool,
            footprint: ToolFootprint::of(tool),
            is_mcp,
            own_text: &siblings.own_texts[index],
            purpose: None,
            rival: siblings.rivals[index],
            has_unrelated_description: siblings.unrelated.get(index) == Some(&true),
            siblings,
            documented: tool.description.lines().filter_map(documented_parameter).collect(),
            shown_by_tool: example_keys(tool.description).collect(),
            shown_by_parameters: examples.flatten().collect(),
        };
        if tool.is_english && !subject.says_nothing() {
            subject.purpose = Some(subject.read_purpose());
        }
        subject
    }

    /// Whether the description is missing, or made of words that fit any tool.
    pub fn says_nothing(&self) -> bool {
        let Tool { description, name_words, is_english, .. } = self.tool;
        let names_tool = || words(description).any(|word| name_words.iter().any(|it| *it == word));
        *is_english && specific_words(description).next().is_none() && !names_tool()
    }

    fn read_purpose(&self) -> Purpose {
        let tool = self.tool;
        let mut purpose = Purpose::read(tool.name, self.own_text, tool.always_writes);
        let output = Schema::new(&tool.definition["outputSchema"]);
        purpose.tells_result |=
            output.nodes.iter().any(|node| node.value["description"].is_string());
        purpose.tells_when |= self.mentions_other_tool(self.own_text);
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

    /// Whether any text tells more of the parameter than its name does.
    pub fn is_described(&self, parameter: &Parameter<'a>) -> bool {
        self.siblings.repeated.explains(self.description_of(parameter), parameter)
    }

    /// A parameter needs no description if it has one possible value, or its parent shows it.
    pub fn undescribed(&self) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters_where(|parameter| {
            !self.is_described(parameter)
                && !parameter.is_constant()
                && !self.is_shown_by_parent(parameter)
        })
    }

    /// Of the parameters that `holds` for, the first with each name.
    pub fn parameters_where(
        &self,
        holds: impl Fn(&Parameter<'a>) -> bool,
    ) -> impl Iterator<Item = &Parameter<'a>> {
        let mut seen = HashSet::new();
        self.tool.parameters.iter().filter(move |it| holds(it) && seen.insert(it.name))
    }

    /// The first sentence of the tool's own text that names the parameter.
    pub fn sentence_on(&self, parameter: &Parameter) -> Option<&'a str> {
        let name = name_stems(parameter.name);
        self.own_text.lines().take(MAX_SENTENCES).find(|sentence| {
            let stems: Vec<_> = words(sentence).map(|word| stem(&word).into_owned()).collect();
            name.iter().all(|word| stems.contains(word))
        })
    }

    /// Whether `text` names another tool of the server. A name that is a plain word, such as
    /// `search`, counts only where it is marked as a name.
    pub fn mentions_other_tool(&self, text: &str) -> bool {
        let mut pieces = text.split_inclusive(|c| !is_name_character(c)).peekable();
        while let Some(piece) = pieces.next() {
            let word = piece.trim_end_matches(|c| c == '.' || !is_name_character(c));
            if word == self.tool.name || !self.siblings.names.contains(word) {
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
