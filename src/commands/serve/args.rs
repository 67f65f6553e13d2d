//! `toolscore serve`

use std::path::PathBuf;

use harnesses::Host;
use serde_json::Value;

use super::{Answerer, Question, Topic};
use crate::audit::{Audit, Request};
use crate::base::error::{Error, Exit, Result};
use crate::base::redact::{Mask, Safe};
use crate::commands::check::args::Selection;
use crate::commands::flags::audit::AuditArgs;
use crate::commands::flags::context::Context;
use crate::commands::flags::policy::PolicyArgs;
use crate::commands::name::report::Name;
use crate::commands::why::report::Why;
use crate::commands::why::{self, Reach};
use crate::judge::definition::tool_list::{ACCEPTED_SHAPES, ToolList};
use crate::judge::evaluate;
use crate::judge::grade::lint::{DEFAULT_SERVER_NAME, Linted};
use crate::render::{self, Report, Room};
use crate::report::installed::Installed;
use crate::report::lint::Lint;

const EXAMPLES: &str =
    "The flags are the most that a caller can ask for: it cannot name a command, \
a URL or another project.

Examples:
  toolscore serve             The command to put in a harness's config
  toolscore serve --launch    Let the model list the servers' tools too";

/// Run as an MCP server on stdio, with the tools installed, why, check, lint and name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    audit: AuditArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

struct Session {
    args: Args,
    host: Host,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = self.audit.host(context)?;
        super::run(Session { args: self, host }).map(|()| Exit::Done)
    }
}

impl Answerer for Session {
    fn answer(&self, Question { topic, verbose }: &Question, mask: &mut Mask) -> Result<Safe> {
        let host = self.host.clone();
        let room = if *verbose { Room::All } else { Room::USUAL };
        let view = match topic {
            Topic::Installed { launch } => {
                let policy = self.args.policy.load(&host)?;
                let audit = Audit::run(host, self.request(*launch)?, mask)?;
                Installed::new(&audit, evaluate::audit(&audit, &policy, mask), None, mask)
                    .view(room)
            }
            Topic::Why { name, launch } => {
                let (audit, matches) =
                    why::look_up(name, host, self.request(*launch)?, Reach::ThisProject, mask)?;
                Why::new(&audit, name, &matches, mask).view(room)
            }
            Topic::Check { files } => {
                let selection = self.selection(files)?;
                selection.check(&self.args.policy, host.system_root, mask)?.view(room)
            }
            Topic::Lint { tools } => self.lint(tools, mask)?.view(room),
            Topic::Name { name } => Name::new(name, mask).view(room),
        };
        Ok(render::unwrapped(&view))
    }
}

impl Session {
    fn request(&self, launch: bool) -> Result<Request> {
        let allowed = self.args.audit.request();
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
            harness: self.args.audit.harness.clone(),
        })
    }

    fn lint(&self, tools: &Value, mask: &mut Mask) -> Result<Lint> {
        let refusal =
            || Error::new("`tools` is not a tool list", format!("Give {ACCEPTED_SHAPES}"));
        let list = ToolList::read(tools).ok_or_else(refusal)?;
        mask.learn_environment(&self.host.env);
        let policy = self.args.policy.load(&self.host)?;
        let linted = Linted::of_list(list, DEFAULT_SERVER_NAME, mask);
        let verdict = evaluate::server(&linted, &policy, &self.host.cwd, mask);
        Ok(Lint::new(linted, verdict, "the given list".into(), mask))
    }
}
