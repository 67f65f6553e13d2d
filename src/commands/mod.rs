//! The command line: one folder or file a command, and the flags that they share.

pub mod check;
mod completions;
pub mod diff;
mod fix;
mod flags;
pub mod fleet;
mod help;
pub mod installed;
pub mod lint;
mod manual;
pub mod name;
pub mod rules;
pub mod serve;
pub mod test;
pub mod trim;
pub mod undo;
pub mod usage;
pub mod why;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use harnesses::host::Os;

use crate::base::error::{Exit, Result};
use crate::base::output;
use crate::base::redact::Mask;
use flags::context::Context;
use flags::host::HostArgs;

const EXAMPLES: &str = "Examples:
  toolscore                      What loads in this folder; starts nothing
  toolscore --launch             Also each server's tools, tokens and grade
  toolscore why github           Why a server does not show up
  toolscore usage                Which servers are really used
  toolscore trim                 What to switch off
  toolscore installed --help     A command's flags, with more examples";

/// Shows which MCP servers and tools each harness (coding agent) really loads, what they cost in
/// tokens, what is broken, and what to change. Without a command it runs `installed`.
#[derive(Parser)]
#[command(name = "toolscore", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "toolscore [COMMAND] [OPTIONS]")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    host: HostArgs,
}

#[derive(Subcommand)]
enum Command {
    Installed(installed::args::Args),
    Why(why::args::Args),
    Usage(usage::args::Args),
    Check(check::args::Args),
    Lint(lint::args::Args),
    Trim(trim::args::Args),
    Undo(undo::Args),
    Diff(diff::args::Args),
    Fleet(fleet::args::Args),
    Test(test::args::Args),
    Name(name::args::Args),
    Rules(rules::args::Args),
    Serve(serve::args::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Manual(manual::Args),
}

impl Command {
    fn run(self, context: &mut Context) -> Result<Exit> {
        match self {
            Self::Installed(args) => args.run(context),
            Self::Why(args) => args.run(context),
            Self::Usage(args) => args.run(context),
            Self::Check(args) => args.run(context),
            Self::Lint(args) => args.run(context),
            Self::Trim(args) => args.run(context),
            Self::Undo(args) => args.run(context),
            Self::Diff(args) => args.run(context),
            Self::Fleet(args) => args.run(context),
            Self::Test(args) => args.run(context),
            Self::Serve(args) => args.run(context),
            Self::Manual(args) => args.run(&Cli::command(), context),
            Self::Name(args) => args.run(context),
            Self::Rules(args) => args.run(),
            Self::Completions(args) => args.run(Cli::command(), context),
        }
    }
}

pub fn run(args: Vec<OsString>) -> Exit {
    let program = Cli::command();
    let template = help::template(&program);
    let mut program = program.help_template(template);
    let args = flags::mistakes::with_command_first(&program, args);
    let matches = program.try_get_matches_from_mut(&args);
    let (cli, matches) =
        match matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
            Ok(parsed) => parsed,
            Err(error) => {
                return explain_usage(&flags::mistakes::with_tip(error, &program, &args), &args);
            }
        };
    let mut context = Context { host: cli.host, mask: Mask::default() };
    let checked = matches.subcommand().map_or(Ok(()), |(name, flags)| {
        flags::output::check_ending(program.find_subcommand(name).unwrap_or(&program), flags)?;
        flags::overwrite::check(flags, &context.host)
    });
    checked.and_then(|()| cli.command.run(&mut context)).unwrap_or_else(|error| {
        learn_invocation(&mut context.mask, &args);
        output::tell(&error.masked(&context.mask));
        Exit::BadInput
    })
}

/// clap quotes the arguments that it refuses, and they may be secrets.
fn explain_usage(error: &clap::Error, args: &[OsString]) -> Exit {
    let mut mask = Mask::default();
    if !error.use_stderr() {
        _ = output::print(&mask.text(&error.to_string()));
        return Exit::Done;
    }
    learn_invocation(&mut mask, args);
    output::tell(&mask.text(error.to_string().trim_end()));
    Exit::BadInput
}

/// An error may come before a command has taught the mask anything, and quote a misplaced argument.
fn learn_invocation(mask: &mut Mask, args: &[OsString]) {
    let words: Vec<_> = args.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    mask.learn_command_line(&words.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    mask.learn_environment(&flags::host::variables(Os::CURRENT));
}
