//! The flags that name one server to start or contact.

use std::path::PathBuf;
use std::time::Duration;

use harnesses::Host;
use harnesses::host::{Env, Os};
use harnesses::model::client::Client;
use harnesses::model::launch::{Process, Remote, RemoteProtocol, Target};
use harnesses::model::placeholder::{self, Form};

use super::host::folder;
use super::values;
use crate::audit::DEFAULT_TIMEOUT;
use crate::base::error::{Error, Exit, Result};
use crate::base::output;
use crate::base::redact::{Mask, Safe, safe};
use crate::judge::policy::Gates;
use crate::mcp::Job;
use crate::mcp::catalog::Failed;

/// The clap group of the flags that say where the tools come from. A command may add its own.
pub const SOURCE: &str = "input";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new(SOURCE).required(true))]
pub struct TargetArgs {
    /// Start this stdio server: one plain command, without shell syntax
    #[arg(long, value_name = "COMMAND", group = SOURCE)]
    server: Option<String>,
    /// The folder to start it in
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Set a variable for it, on top of those it inherits; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// Contact this remote server
    #[arg(long, value_name = "URL", group = SOURCE)]
    url: Option<String>,
    /// Send a header, as in 'Authorization: Bearer ${TOKEN}', where toolscore fills in the
    /// variable; may be repeated
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// How long the server may take [default: 30]
    #[arg(long, value_name = "SECS", value_parser = values::timeout)]
    pub timeout: Option<Duration>,
}

pub struct ResolvedTarget {
    pub job: Job,
    /// The masked command line or URL.
    pub shown: Safe,
}

impl TargetArgs {
    /// `None` if no server is named. Teaches `mask` every secret that the server will be given.
    /// No error quotes an argument, since the mask may not know it yet.
    pub fn resolve(&self, host: &Host, mask: &mut Mask) -> Result<Option<ResolvedTarget>> {
        self.refuse_stray_flags()?;
        let target = match (&self.server, &self.url) {
            (Some(command), _) => Target::Stdio(self.process(command, host)?),
            (None, Some(url)) => Target::Remote(self.remote(url, &host.env, mask)?),
            (None, None) => return Ok(None),
        };
        mask.learn_environment(&host.env);
        mask.learn_target(&target, &host.env);
        let shown = match &target {
            Target::Stdio(process) => mask.command_line(&process.words().collect::<Vec<_>>()),
            Target::Remote(remote) => mask.url(remote.url()),
        };
        let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT);
        Ok(Some(ResolvedTarget { job: Job { target, client: Client::PLAIN, timeout }, shown }))
    }

    fn refuse_stray_flags(&self) -> Result<()> {
        let (flags, needed) =
            if self.server.is_none() && (self.cwd.is_some() || !self.env.is_empty()) {
                ("--cwd and --env go", "--server")
            } else if self.url.is_none() && !self.header.is_empty() {
                ("--header goes", "--url")
            } else {
                return Ok(());
            };
        let advice = format!("Use {needed}, or leave the flag out");
        Err(Error::new(format!("{flags} only with {needed}"), advice))
    }

    fn process(&self, command: &str, host: &Host) -> Result<Process> {
        let mut env = host.env.clone();
        for setting in &self.env {
            let pair = setting.split_once('=').filter(|(name, _)| !name.is_empty());
            let advice =
                "Write --env NAME=VALUE; the server inherits your own variables without it";
            let (name, value) =
                pair.ok_or_else(|| Error::new("an --env is not NAME=VALUE", advice))?;
            env.set(name, value);
        }
        let folder = self.cwd.as_deref().map(|cwd| folder("--cwd", cwd)).transpose()?;
        Ok(Process { folder, ..Process::new(split_command(command, host.os)?, env) })
    }

    fn remote(&self, url: &str, env: &Env, mask: &mut Mask) -> Result<Remote> {
        if !url::Url::parse(url).is_ok_and(|url| ["http", "https"].contains(&url.scheme())) {
            let advice = "Give the whole address, such as https://example.com/mcp";
            return Err(Error::new("--url is not an http or https URL", advice));
        }
        let mut remote = Remote::new(url, RemoteProtocol::HttpThenSse);
        for header in &self.header {
            let pair = header.split_once(':').map(|(name, value)| (name.trim(), value.trim()));
            let pair = pair.filter(|(name, _)| http::HeaderName::try_from(*name).is_ok());
            let advice = "Write it as --header 'Authorization: Bearer ${TOKEN}'";
            let (name, value) =
                pair.ok_or_else(|| Error::new("a --header is not `NAME: VALUE`", advice))?;
            remote.add_header(name, &expand_variables(name, value, env, mask)?);
        }
        Ok(remote)
    }
}

impl ResolvedTarget {
    /// Tells stderr why the server could not be listed, and returns the exit code.
    pub fn report_failure(&self, failed: &Failed, gates: &Gates) -> Exit {
        let shown = self.shown.cut(100);
        output::tell(&safe!("error: cannot list the tools of {}: {}", shown, failed.cause));
        failed
            .stderr_with_error()
            .lines()
            .for_each(|line| output::tell(&safe!("  stderr: {}", line)));
        output::tell(&safe!("{}.", failed.advice()));
        exit_without_tools(gates)
    }
}

/// The exit code for a server whose tools could not be listed.
pub fn exit_without_tools(gates: &Gates) -> Exit {
    let has_gate =
        gates.fail_on.is_some() || gates.fail_under.is_some() || gates.max_tokens.is_some();
    if has_gate { Exit::Unjudged } else { Exit::BadInput }
}

/// Replaces `${NAME}` and `$NAME`, which keeps a token out of the shell's history and of `ps`.
fn expand_variables(header: &str, value: &str, env: &Env, mask: &mut Mask) -> Result<String> {
    let mut has_unset = false;
    let filled = placeholder::expand(value, |found| {
        let is_variable = matches!(found.form, Form::Braced | Form::Bare);
        let value = env.get(found.name).or(found.default).filter(|_| is_variable);
        has_unset |= is_variable && value.is_none();
        value.inspect(|value| mask.learn_named(header, value)).map(str::to_owned)
    });
    if has_unset {
        let message = format!("the {header} header refers to a variable that is not set");
        return Err(Error::new(message, "Export the variable, then run the command again"));
    }
    Ok(filled)
}

fn split_command(command: &str, os: Os) -> Result<Vec<String>> {
    let refusal = |what: &str, advice: &str| Err(Error::new(format!("--server {what}"), advice));
    // A backslash in a Windows path escapes nothing.
    let command =
        if os == Os::Windows { command.replace('\\', "\\\\") } else { command.to_owned() };
    if let Some(syntax) = shell_syntax(command.trim()) {
        let advice = "Give one plain command: use --cwd in place of `cd` and --env for variables, \
                      or put the rest in a script";
        return refusal(&format!("holds shell syntax ({syntax:?}), and no shell is run"), advice);
    }
    match shlex::split(&command) {
        None => refusal("has a quote that is not closed", "Close the quote"),
        Some(words) if words.is_empty() => {
            refusal("is empty", "Give the command that starts the server")
        }
        Some(words) if words[0].split('/').next().is_some_and(|start| start.contains('=')) => {
            refusal("starts by setting a variable, and no shell is run", "Use --env NAME=VALUE")
        }
        Some(words) => Ok(words),
    }
}

/// The first character that a shell would act on, quotes and escapes aside.
fn shell_syntax(command: &str) -> Option<char> {
    let mut quote = None;
    let mut starts_word = true;
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = characters.next(),
            (_, '$' | '`') => return Some(character),
            (None, '\'' | '"') => quote = Some(character),
            (None, '|' | '&' | ';' | '<' | '>' | '(' | ')' | '\n') => return Some(character),
            (None, '~' | '#') if starts_word => return Some(character),
            _ => {}
        }
        starts_word = character.is_whitespace();
    }
    None
}
