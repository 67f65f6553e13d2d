//! Answers a tool call by running the command of the same name.

use std::path::PathBuf;

use harnesses::Host;
use serde_json::Value;

use super::pages;
use super::tools::{ToolCall, ViewArguments, WhyArguments};
use crate::audit::{Audit, Request};
use crate::base::error::{Error, Result};
use crate::base::redact::{Mask, Safe};
use crate::commands::check::args::Selection;
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::policy::PolicyArgs;
use crate::commands::why::report::Why;
use crate::commands::why::{self, Search};
use crate::commands::{installed, name};
use crate::judge::definition::tool_list::{ACCEPTED_SHAPES, ToolList};
use crate::judge::evaluate;
use crate::judge::grade::lint::{DEFAULT_SERVER_NAME, Linted};
use crate::mcp::tools_fit;
use crate::render::{self, Detail, Report};
use crate::report::lint::Lint;

pub struct Answerer {
    pub audit: AuditArgs,
    pub policy: PolicyArgs,
    pub host: Host,
    /// Later pages are cut from the last answer, so that they launch nothing and match page 1.
    pub last: Option<Answer>,
}

pub struct Answer {
    call: ToolCall,
    verbose: bool,
    text: Safe,
}

impl Answerer {
    /// Gives one page of the answer. `mask` learns every secret that is read on the way.
    pub fn page(&mut self, call: ToolCall, view: ViewArguments, mask: &mut Mask) -> Result<Safe> {
        let ViewArguments { verbose, page } = view;
        let text = match self.last.take() {
            Some(last) if page > 1 && last.call == call && last.verbose == verbose => last.text,
            _ => self.answer(&call, if verbose { Detail::All } else { Detail::USUAL }, mask)?,
        };
        pages::page(&self.last.insert(Answer { call, verbose, text }).text, page)
    }

    fn answer(&self, call: &ToolCall, detail: Detail, mask: &mut Mask) -> Result<Safe> {
        let host = self.host.clone();
        let view = match call {
            ToolCall::Installed(given) => {
                let policy = self.policy.load(&host)?;
                let mut audit = Audit::run(host, self.request(given.launch)?, mask)?;
                installed::report(&mut audit, &policy, None, mask).view(detail)
            }
            ToolCall::Why(WhyArguments { name, launch }) => {
                let (audit, matches) =
                    why::look_up(name, host, self.request(*launch)?, Search::ThisProject, mask)?;
                Why::new(&audit, name, &matches, mask).view(detail)
            }
            ToolCall::Check(given) => {
                let selection = self.selection(&given.files)?;
                selection.check(&self.policy, host.system_root, mask)?.view(detail)
            }
            ToolCall::Lint(given) => self.lint(&given.tools, mask)?.view(detail),
            ToolCall::Name(given) => name::check(&given.name, mask).view(detail),
        };
        Ok(render::unwrapped(&view))
    }

    fn request(&self, launch: bool) -> Result<Request> {
        let allowed = self.audit.request();
        if launch && !allowed.launch {
            let advice = "Call again without `launch`, or ask the user to configure `toolscore serve --launch`";
            return Err(Error::new("this server may not launch anything", advice));
        }
        Ok(Request { launch, remote: launch && allowed.remote, ..allowed })
    }

    fn selection(&self, files: &[String]) -> Result<Selection> {
        let inside = |file: &String| -> Result<PathBuf> {
            let path = self.host.resolve(file);
            let is_inside = self.host.files.real_path(&path).starts_with(&self.host.cwd);
            is_inside.then_some(path).ok_or_else(|| {
                Error::new("a file lies outside the project", "Name files inside it")
            })
        };
        Ok(Selection {
            files: files.iter().map(inside).collect::<Result<_>>()?,
            staged: false,
            project: Some(self.host.cwd.clone()),
            harness: self.audit.harness.clone(),
        })
    }

    fn lint(&self, tools: &Value, mask: &mut Mask) -> Result<Lint> {
        let refusal =
            || Error::new("`tools` is not a tool list", format!("Give {ACCEPTED_SHAPES}"));
        let list = ToolList::read(tools).ok_or_else(refusal)?;
        if !tools_fit(&list.catalogue.tools) {
            return Err(Error::new(
                "`tools` is too large for the limit on memory",
                "Lint the list in parts",
            ));
        }
        mask.learn_environment(&self.host.env);
        let policy = self.policy.load(&self.host)?;
        let linted = Linted::of_list(list, DEFAULT_SERVER_NAME, mask);
        let verdict = evaluate::server(&linted, &policy, &self.host.cwd, mask);
        Ok(Lint::new(linted, verdict, "the given list".into(), mask))
    }
}
