//! Fills in a source's raw text: first every `{env:}`, then every `{file:}`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::profile::{Major, NAME};
use super::templates::{self, ENV, FILE, Input, SYNTAX, Span, Substitution, Templates};
use crate::document::{self, Code, Diagnostic, Document, Location, Locator, Rewritten, Syntax};
use crate::host::{Env, Host, normalize};
use crate::reading::{Consequence, Reading};

/// A small file that names a large one many times must not fill the memory.
const MAX_INSERTED_BYTES: usize = 32 << 20;

struct SourceText<'a> {
    major: Major,
    path: &'a Path,
    content: &'a str,
    /// Where a relative `{file:}` starts.
    folder: &'a Path,
}

/// Parses sources, and keeps the templates of them all.
pub struct Parser {
    major: Major,
    /// The variables for `{env:}`. `None` leaves every placeholder as written.
    env: Option<Env>,
    pub templates: Templates,
}

impl Parser {
    pub fn new(major: Major, env: Option<Env>) -> Self {
        Self { major, env, templates: Templates::default() }
    }

    /// `folder` is where a relative `{file:}` starts.
    pub fn parse(
        &mut self,
        reading: &mut Reading,
        path: &Path,
        bytes: &[u8],
        folder: &Path,
    ) -> Document {
        // In UTF-16, which OpenCode rejects, the bytes show no placeholder.
        if !templates::has_placeholder(&String::from_utf8_lossy(bytes)) {
            return reading.parse(path, bytes, SYNTAX);
        }
        if let Some(fault) = Diagnostic::unless_small(path, bytes) {
            return Document::failed(fault);
        }
        let (major, content) = (self.major, &document::text_of(bytes));
        let text = SourceText { major, path, content, folder };
        let Some(env) = &self.env else { return unexpanded(reading, &mut self.templates, &text) };
        let document = expand(reading, &mut self.templates, env, &text, str::to_owned);
        if major == Major::Two
            && document.fault.as_ref().is_some_and(|fault| !fault.is_unreadable())
        {
            return expand(reading, &mut self.templates, env, &text, templates::escape);
        }
        document
    }

    /// `None` if there is no such file.
    pub fn parse_file(&mut self, reading: &mut Reading, path: &Path) -> Option<Document> {
        let folder = path.parent().unwrap_or(path);
        let found = reading.bytes(path)?;
        Some(found.map_or_else(Document::failed, |bytes| self.parse(reading, path, &bytes, folder)))
    }

    /// OpenCode turns a property list into JSON text, and reads that like any other source.
    pub fn parse_profile(&mut self, reading: &mut Reading, path: &Path) -> Option<Document> {
        let profile = reading.load(path, Syntax::PropertyList)?;
        Some(match profile.fault {
            Some(fault) => Document::failed(fault),
            None => {
                let text = profile.root.to_json().to_string();
                self.parse(reading, path, text.as_bytes(), path.parent().unwrap_or(path))
            }
        })
    }

    /// The config that a variable of `host` holds as text.
    pub fn parse_inline(&mut self, reading: &mut Reading, host: &Host) -> Option<Document> {
        const VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
        let text = host.config_var(VARIABLE)?;
        Some(self.parse(reading, &Location::variable(VARIABLE).path, text.as_bytes(), &host.cwd))
    }
}

/// Parses the source with its placeholders filled in. Locations are those of the original file.
/// `encode` turns a variable's value into the text that is put in.
fn expand(
    reading: &mut Reading,
    templates: &mut Templates,
    env: &Env,
    text: &SourceText,
    encode: fn(&str) -> String,
) -> Document {
    let spans = templates::spans(text.content);
    let as_written =
        templates.parse_as_written(text.path, text.content, &spans, &reading.host.allowance);
    let mut pass = Pass { reading, text, spans: &spans, uses: Vec::new(), inserted: 0 };
    let mut rewritten = Rewritten::new(text.content);
    let finished = pass.run(&mut rewritten, ENV, |pass, name, _| pass.variable(env, name, encode))
        && pass.run(&mut rewritten, FILE, Pass::file);
    let uses = pass.uses;
    if !finished {
        let cause = format!("its placeholders insert over {} MiB", MAX_INSERTED_BYTES >> 20);
        let fault =
            Diagnostic::unreadable(&Location::file(text.path), cause, "Refer to smaller files");
        return Document { fault: Some(fault), ..as_written };
    }
    let mut document =
        Document::parse_rewritten(text.path, &rewritten, SYNTAX, &reading.host.allowance);
    if let Some(fault) = document.fault.take() {
        reading.remember_loose_pairs(text.content);
        let fault =
            as_written.fault.clone().or_else(|| fault_of_variable(&fault, &uses)).unwrap_or(fault);
        return Document { fault: Some(fault), ..as_written };
    }
    templates.attach(&document, uses);
    document
}

/// Parses the source with its placeholders left in, and reports those that need something from the
/// machine.
fn unexpanded(reading: &mut Reading, templates: &mut Templates, text: &SourceText) -> Document {
    let spans = templates::spans(text.content);
    let locator = Locator::new(text.path.into(), text.content);
    for span in &spans {
        let placeholder = &text.content[span.range.clone()];
        let needs = match placeholder.strip_prefix(FILE).and_then(|rest| rest.strip_suffix('}')) {
            Some(path) if comes_with_project(reading, text.folder, path) => continue,
            Some(_) if span.quoted && text.major == Major::Two => continue,
            Some(_) => "a file that does not come with the project",
            None if span.quoted => continue,
            None => "a variable that holds a JSON value",
        };
        let outcome = match text.major {
            Major::One => "refuses to start",
            Major::Two => "skips the whole file",
        };
        let message = format!("{NAME} {outcome} on a machine that lacks {needs}");
        let fix = "Tell the project's users to set it up, or use a quoted `{env:NAME}`";
        let at = locator.locate(span.range.start);
        reading.report(Diagnostic::new(Code::NeedsUserConfig, &at, message, fix));
    }
    let document =
        templates.parse_as_written(text.path, text.content, &spans, &reading.host.allowance);
    if document.fault.is_some() {
        reading.remember_loose_pairs(text.content);
    }
    document
}

fn comes_with_project(reading: &Reading, folder: &Path, path: &str) -> bool {
    let file = normalize(&reading.host.resolve(folder).join(path));
    Path::new(path).is_relative()
        && file.starts_with(&reading.host.cwd)
        && reading.host.is_file(&file)
}

/// Attributes a syntax error to the variable before it, for a text that is well formed as written.
fn fault_of_variable(fault: &Diagnostic, uses: &[Substitution]) -> Option<Diagnostic> {
    let mut before = uses.iter().rev().filter(|found| found.at <= fault.at);
    before.find_map(|found| match &found.input {
        _ if fault.is_unreadable() => None,
        Input::Variable { name, .. } => Some(Diagnostic::malformed(
            &found.at,
            format!("the value of `{name}`, which it puts into the JSON text without escaping"),
            "Escape the backslashes and quotes in the value, or read it with `{file:path}`",
        )),
        Input::Unset(name) => Some(Diagnostic::malformed(
            &found.at,
            format!("the unset variable `{name}`, which leaves a gap in the JSON text"),
            format!("Set `{name}`"),
        )),
        Input::File(_) | Input::Missing(_) | Input::Unreadable(_) => None,
    })
}

struct Pass<'a, 'h> {
    reading: &'a mut Reading<'h>,
    text: &'a SourceText<'a>,
    spans: &'a [Span],
    uses: Vec<Substitution>,
    inserted: usize,
}

impl Pass<'_, '_> {
    /// Replaces every placeholder of one kind. `false` if that inserts too much.
    fn run(
        &mut self,
        rewritten: &mut Rewritten,
        opening: &str,
        look_up: impl Fn(&mut Self, &str, &Location) -> (String, Input),
    ) -> bool {
        let locator = Locator::through(self.text.path.into(), rewritten);
        let mut replacements = Vec::new();
        for range in placeholders(rewritten.text(), opening) {
            let at = locator.locate(range.start);
            let name = &rewritten.text()[range.start + opening.len()..range.end - 1];
            let (value, input) = look_up(self, name, &at);
            self.inserted += value.len();
            if self.inserted > MAX_INSERTED_BYTES {
                return false;
            }
            if self.is_in_span(rewritten.origin(range.start)) {
                self.uses.push(Substitution { at, input });
            }
            replacements.push((range, value));
        }
        rewritten.replace(replacements);
        true
    }

    fn is_in_span(&self, offset: usize) -> bool {
        let ended = self.spans.partition_point(|span| span.range.end <= offset);
        self.spans.get(ended).is_some_and(|span| span.range.contains(&offset))
    }

    fn variable(&mut self, env: &Env, name: &str, encode: fn(&str) -> String) -> (String, Input) {
        // What follows a colon was meant as a default, and may be a secret.
        let shown = name.split(':').next().unwrap_or(name).to_owned();
        let Some(value) = env.get(name) else { return (String::new(), Input::Unset(shown)) };
        self.reading.remember(name, value);
        let path = Some(PathBuf::from(value)).filter(|path| path.is_absolute());
        (encode(value), Input::Variable { name: shown, path })
    }

    fn file(&mut self, name: &str, at: &Location) -> (String, Input) {
        let host = self.reading.host;
        let path = normalize(&match name.strip_prefix("~/") {
            Some(below_home) => host.home.join(below_home.trim_start_matches('/')),
            None => self.text.folder.join(name),
        });
        let fault = match host.files.read(&path) {
            Ok(bytes) => {
                let content = String::from_utf8_lossy(&bytes);
                let content = content.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
                self.reading.remember(name, content);
                return (templates::escape(content), Input::File(path));
            }
            Err(error) if host.may_exist(&path) && !host.is_dir(&path) => {
                let fix = "Make the `{file:}` a file that you can read";
                Diagnostic::unreadable(at, error.to_string(), fix)
            }
            Err(_) if self.text.major == Major::Two => {
                return (String::new(), Input::Missing(path));
            }
            Err(_) => {
                let fix = "Create the file, or remove the placeholder";
                Diagnostic::malformed(at, "a `{file:}` that names no file", fix)
            }
        };
        let stop = self.reading.reject(&fault, Consequence::RefusesToStart);
        let input = if fault.is_unreadable() { Input::Unreadable(stop) } else { Input::File(path) };
        (String::new(), input)
    }
}

/// The placeholders of one kind. OpenCode skips a `{file:}` only on a line that starts with `//`,
/// and never skips an `{env:}`.
fn placeholders(text: &str, opening: &str) -> Vec<Range<usize>> {
    let is_comment = |text: &str| text.trim_start_matches([' ', '\t']).starts_with("//");
    let (mut found, mut at, mut in_comment) = (Vec::new(), 0, is_comment(text));
    while let Some(skipped) = text[at..].find(opening) {
        let start = at + skipped;
        if let Some(line_break) = text[at..start].rfind('\n') {
            in_comment = is_comment(&text[at + line_break + 1..]);
        }
        let Some(length) = text[start..].find('}') else { break };
        at = start + length + 1;
        if length > opening.len() && !(in_comment && opening == FILE) {
            found.push(start..at);
        }
    }
    found
}
