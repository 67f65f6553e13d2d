//! The text of definitions and announcements in a request. Codex's own wording is not copied
//! here; the constants give the number of its tokens.

use serde_json::{Value, json};

use super::exposure::Exposure;
use super::names::ToolName;
use super::typescript::type_of;
use crate::document::{Code, Diagnostic};
use crate::model::offer::{Offer, Wire, tool_description};

/// The words around the name, in the description of a namespace whose server gives no instructions.
const NAMESPACE_TOKENS: usize = 4;
/// The line above each TypeScript declaration.
const CAPTION_TOKENS: usize = 4;
/// The words before the plugin's name, in the sentence added to each of its tools.
const PLUGIN_TOKENS: usize = 6;

/// Instructions are repeated for each deferred tool. Beyond this they are estimated, not copied.
const MAX_REPEATED_BYTES: usize = 32 << 10;
const BYTES_PER_TOKEN: usize = 4;

/// The tokenizer joins this to the punctuation before it. Each piece of a namespace therefore ends
/// with the next one's opening, and the pieces' counts add up to the count of the whole.
const OPENING: &str = "{\"";

/// The limits of the block that announces deferred namespaces, with one line for each.
const MAX_SUMMARY_CHARACTERS: usize = 250;
const MAX_BLOCK_BYTES: usize = 4096;
/// The block's frame and the lines of Codex's own namespaces, as measured.
const OWN_BYTES: usize = 139;
const ELLIPSIS: &str = "...";

/// A tool that reaches the model.
pub struct ToolDefinition<'t> {
    /// Its index in the offer's tools.
    pub index: usize,
    pub name: &'t ToolName,
    pub listed: &'t Value,
    pub parameters: Value,
    pub plugin: Option<&'t str>,
}

/// The start of a namespace, up to its first function.
pub fn namespace(name: &str, instructions: Option<&str>) -> Wire {
    let description = instructions.map_or_else(|| format!(" {name}."), str::to_owned);
    let head = json!({"type": "namespace", "name": name, "description": description}).to_string();
    let head = head.strip_suffix('}').unwrap_or(&head);
    let fixed = if instructions.is_some() { 0 } else { NAMESPACE_TOKENS };
    Wire::text(format!("{head},\"tools\":[{OPENING}")).plus(fixed)
}

/// What stands above a server's TypeScript declarations.
pub fn heading(name: &str, instructions: &str) -> Wire {
    Wire::text(format!("## {name}\n{instructions}"))
}

impl ToolDefinition<'_> {
    /// One of the functions in a [`namespace`].
    pub fn function(&self, exposure: &Exposure, is_last: bool) -> Wire {
        let Wire { text: description, fixed_tokens } = match exposure {
            Exposure::FullWithTypeScript => self.declared(),
            _ => self.description(),
        };
        let mut function = json!({
            "type": "function", "name": self.name.tool, "description": description, "strict": false
        });
        if matches!(exposure, Exposure::Deferred) {
            function["defer_loading"] = true.into();
        }
        function["parameters"] = self.parameters.clone();
        let text = function.to_string();
        let body = text.strip_prefix(OPENING).unwrap_or(&text);
        let text = if is_last { format!("{body}]}}") } else { format!("{body},{OPENING}") };
        Wire { text, fixed_tokens }
    }

    /// Its section in the scripting tool's description.
    pub fn section(&self) -> Wire {
        let Wire { text, fixed_tokens } = self.declared();
        Wire { text: format!("### `{}`\n{}", self.name.exposed(), text.trim_start()), fixed_tokens }
    }

    /// What a script gets when it looks the tool up.
    pub fn looked_up(&self, instructions: Option<&str>) -> Wire {
        let Wire { text: description, fixed_tokens } = self.description();
        let instructions = instructions.unwrap_or_default();
        let (copied, rest) =
            instructions.split_at(instructions.floor_char_boundary(MAX_REPEATED_BYTES));
        let parts = [&self.name.exposed(), &description, copied, &self.declaration()];
        let text =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n");
        Wire::text(text).plus(fixed_tokens + CAPTION_TOKENS + rest.len() / BYTES_PER_TOKEN)
    }

    fn description(&self) -> Wire {
        let own = tool_description(self.listed);
        let Some(plugin) = self.plugin else { return Wire::text(own) };
        let own = own.trim();
        let stop = if own.is_empty() || own.ends_with(['.', '!', '?']) { "" } else { "." };
        Wire::text(format!("{own}{stop} `{plugin}`.")).plus(PLUGIN_TOKENS)
    }

    /// The description, then the declaration.
    fn declared(&self) -> Wire {
        let Wire { text, fixed_tokens } = self.description();
        Wire::text(format!("{text}\n\n{}", self.declaration())).plus(fixed_tokens + CAPTION_TOKENS)
    }

    fn declaration(&self) -> String {
        let (name, arguments) = (self.name.exposed(), type_of(&self.parameters));
        let output = Some(type_of(&self.listed["outputSchema"])).filter(|name| name != "unknown");
        let output = output.map(|name| format!("<{name}>")).unwrap_or_default();
        format!(
            "```ts\ndeclare const tools: {{ {name}(args: {arguments}): \
             Promise<CallToolResult{output}>; }};\n```"
        )
    }
}

/// What the model is told of a server's namespace.
pub struct Announcement<'a> {
    pub server: usize,
    pub server_name: &'a str,
    pub namespace: &'a str,
    pub instructions: Option<&'a str>,
}

/// Adds the one line by which the model learns of each server whose tools are deferred.
pub fn announce(offer: &mut Offer, announcements: &[Announcement]) {
    let limit = summary_limit(announcements);
    for announcement in announcements {
        let (line, server) = (announcement.line(limit), Some(announcement.server));
        offer.add_up_front(server, Wire::text(line));
        if announcement.summary().chars().nth(limit).is_some() {
            let text = format!(
                "until it looks a tool up, the model sees only {limit} characters of the \
                 instructions' first line"
            );
            let fix = "Open the instructions with a short summary line";
            let reason = Diagnostic::explanation(text).code(Code::InstructionsDeferred).fix(fix);
            offer.diagnostics.push(reason.server(announcement.server_name));
        }
    }
}

/// The most characters that each summary may keep, for the whole block to fit.
fn summary_limit(announcements: &[Announcement]) -> usize {
    let fits = |limit: &usize| {
        let lines = announcements.iter().map(|announcement| announcement.line(*limit).len());
        OWN_BYTES + lines.sum::<usize>() <= MAX_BLOCK_BYTES
    };
    let limits: Vec<usize> = (1..=MAX_SUMMARY_CHARACTERS).collect();
    limits.partition_point(fits)
}

impl Announcement<'_> {
    fn summary(&self) -> &str {
        self.instructions.and_then(|text| text.lines().next()).unwrap_or_default().trim()
    }

    fn line(&self, limit: usize) -> String {
        let (namespace, summary) = (self.namespace, self.summary());
        if summary.is_empty() || limit <= ELLIPSIS.len() {
            format!("- {namespace}\n")
        } else if summary.chars().nth(limit).is_none() {
            format!("- {namespace}: {summary}\n")
        } else {
            let kept: String = summary.chars().take(limit - ELLIPSIS.len()).collect();
            format!("- {namespace}: {kept}{ELLIPSIS}\n")
        }
    }
}
