//! Replaces the placeholders in a definition.

use std::path::{Path, PathBuf};

use super::server::Server;
use super::variables::{Kind, USER_FOLDERS};
use crate::document::{Diagnostic, Node, text_of};
use crate::host::{Host, normalize};
use crate::model::placeholder::{self, Placeholder, is_name, leading_name};
use crate::model::written::Field;

/// Expands the values of one entry, and records what the expansion read.
pub struct Expander<'a> {
    host: &'a Host,
    server: &'a Server,
    project: &'a Path,
    pub inputs: Inputs,
}

/// The variables and files that an entry's placeholders refer to.
#[derive(Default)]
pub struct Inputs {
    /// By name: variables and the contents of files.
    pub values: Vec<(String, String)>,
    pub unset: Vec<String>,
    /// Whether it met a placeholder whose value only the running harness has.
    pub unanswered: bool,
    pub files: Vec<PathBuf>,
    /// The named files that are there and cannot be read.
    pub unreadable: Vec<Diagnostic>,
    pub missing_file: bool,
    pub from_project: bool,
}

impl<'a> Expander<'a> {
    pub fn new(host: &'a Host, server: &'a Server, project: &'a Path) -> Self {
        Self { host, server, project, inputs: Inputs::default() }
    }

    pub fn expand(&mut self, field: Field, text: &str) -> String {
        let (text, variables) = (self.braced(field, text), &self.server.format.variables);
        placeholder::expand(&text, |found| match variables.kind_of(field, found)? {
            Kind::PrefixedEnv | Kind::Braced | Kind::Defaulted | Kind::Bare | Kind::NameAsValue => {
                self.variable(found)
            }
            Kind::File => self.file_content(found.name),
            Kind::Interactive => self.unanswered(),
            Kind::Answer => match self.server.answers.get(found.name) {
                Some(answer) => self.answer(found.name, answer),
                None => self.unanswered(),
            },
            Kind::UserFolder => self.user_folder(found.name),
            Kind::Home => self.predefined("userHome"),
            Kind::Editor => self.predefined(found.name),
            Kind::PluginRoot(_) => {
                Some(self.server.plugin_root.as_ref()?.to_string_lossy().into_owned())
            }
        })
    }

    /// The text of a file that a definition names, from the project's folder if it is relative.
    pub fn file(&mut self, written: &str) -> Option<String> {
        let path = normalize(&self.project.join(written));
        self.inputs.from_project |= Path::new(written).is_relative() || self.in_project(&path);
        let found = self.host.read_small(&path);
        self.inputs.missing_file |= found.is_none();
        let bytes = found?.map_err(|fault| self.inputs.unreadable.push(fault)).ok()?;
        self.inputs.files.push(path);
        Some(text_of(&bytes).into_owned())
    }

    /// A list that answers a whole argument becomes several arguments.
    pub fn arguments(&mut self, text: &str) -> Vec<String> {
        let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        match name.and_then(|name| Some((name, self.server.answers.get(name)?.as_list()?))) {
            Some((name, items)) => {
                items.iter().filter_map(|item| self.answer(name, item)).collect()
            }
            None => vec![self.expand(Field::Argument, text)],
        }
    }

    fn answer(&mut self, name: &str, answer: &Node) -> Option<String> {
        let value = placeholder::expand(&answer.as_text()?, |found| self.user_folder(found.name));
        self.inputs.values.push((name.to_owned(), value.clone()));
        Some(value)
    }

    fn user_folder(&self, name: &str) -> Option<String> {
        let (_, below) = USER_FOLDERS.iter().find(|(known, _)| *known == name)?;
        Some(format!("{}{below}", self.host.home.display()))
    }

    fn unanswered(&mut self) -> Option<String> {
        self.inputs.unanswered = true;
        None
    }

    fn file_content(&mut self, written: &str) -> Option<String> {
        let in_home = written.strip_prefix("~/").map(|rest| self.host.home.join(rest));
        let path = in_home.map_or_else(|| written.to_owned(), |path| path.display().to_string());
        let content = self.file(&path)?.trim().to_owned();
        self.inputs.values.push((written.to_owned(), content.clone()));
        Some(content)
    }

    /// Rewrites the looser ways to name a set variable as `${NAME}`.
    fn braced(&self, field: Field, text: &str) -> String {
        let has = |kind| self.server.format.variables.kinds.contains(&kind);
        let is_set = |name: &str| is_name(name) && self.host.env.get(name).is_some();
        if has(Kind::NameAsValue) && field == Field::Env && is_set(text) {
            return format!("${{{text}}}");
        }
        if !has(Kind::Bare) || !self.server.format.variables.fields.contains(&field) {
            return text.to_owned();
        }
        let mut pieces = text.split('$');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |braced, piece| match piece.split_at(leading_name(piece).len()) {
            (name, rest) if is_set(name) => braced + "${" + name + "}" + rest,
            _ => braced + "$" + piece,
        })
    }

    fn variable(&mut self, placeholder: &Placeholder) -> Option<String> {
        let name = placeholder.name;
        let Some(value) = self.host.env.get(name).or(placeholder.default) else {
            self.inputs.unset.push(name.to_owned());
            return (!self.server.format.variables.keeps_unset).then(String::new);
        };
        self.inputs.from_project |= self.in_project(Path::new(value));
        self.inputs.values.push((name.to_owned(), value.to_owned()));
        Some(value.to_owned())
    }

    fn predefined(&mut self, name: &str) -> Option<String> {
        self.inputs.from_project |= name.starts_with("workspace");
        let value = match name {
            "userHome" => self.host.home.as_os_str(),
            "workspaceFolder" => self.project.as_os_str(),
            "workspaceFolderBasename" => self.project.file_name().unwrap_or_default(),
            "pathSeparator" | "/" => self.host.os.pick("/", "/", "\\").as_ref(),
            _ => return None,
        };
        Some(value.to_string_lossy().into_owned())
    }

    /// The user's own files are not the project's, even when the session starts in home.
    fn in_project(&self, path: &Path) -> bool {
        !self.host.home.starts_with(self.project)
            && path.is_absolute()
            && (path.starts_with(self.project)
                || self.host.files.real_path(path).starts_with(self.project))
    }
}
