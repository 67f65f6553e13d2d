//! Finds the command among the arguments, and explains a mistake in them.

use std::ffi::OsString;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

/// Moves the command before its flags, and puts `installed` there if there is none.
pub fn with_command_first(program: &Command, mut args: Vec<OsString>) -> Vec<OsString> {
    let (mut at, mut has_own_flags) = (1, false);
    while let Some(word) = args.get(at).map(|word| word.to_string_lossy()) {
        if program.find_subcommand(&*word).is_some() {
            args[1..=at].rotate_right(1);
            return args;
        }
        if !word.starts_with('-') || ["-h", "--help", "-V", "--version"].contains(&&*word) {
            // This may be a mistyped command, which clap explains.
            if has_own_flags { break } else { return args }
        }
        has_own_flags |= flag(program, &word).is_none();
        let mut commands = [program].into_iter().chain(program.get_subcommands());
        let known = commands.find_map(|command| flag(command, &word));
        let has_value =
            known.is_some_and(|arg| arg.get_action().takes_values()) && !word.contains('=');
        at += 1 + usize::from(has_value);
    }
    args.insert(args.len().min(1), "installed".into());
    args
}

fn flag<'c>(command: &'c Command, word: &str) -> Option<&'c Arg> {
    let name = word.split('=').next()?;
    command.get_arguments().find(|arg| {
        arg.get_long().is_some_and(|long| name.strip_prefix("--") == Some(long))
            || arg.get_short().is_some_and(|short| name == format!("-{short}"))
    })
}

/// Replaces clap's guess with a tip where toolscore knows better. `args` has its command first.
pub fn with_tip(mut error: clap::Error, program: &Command, args: &[OsString]) -> clap::Error {
    let invalid = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let commands_with_flag =
        program.get_subcommands().filter(|command| flag(command, &invalid).is_some());
    let commands_with_flag: Vec<&str> = commands_with_flag.map(Command::get_name).collect();
    let names_one_server =
        args.get(1).is_some_and(|command| command == "lint" || command == "test");
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand => Some(
            "`toolscore` alone audits this folder, and `toolscore why NAME` one server".to_owned(),
        ),
        ErrorKind::UnknownArgument if invalid.contains("color") => {
            error.remove(ContextKind::SuggestedArg);
            let tip = "set NO_COLOR=1 for no colour, or CLICOLOR_FORCE=1 for colour in a pipe";
            Some(tip.to_owned())
        }
        ErrorKind::UnknownArgument if !commands_with_flag.is_empty() => {
            error.remove(ContextKind::SuggestedArg);
            Some(format!("{invalid} is a flag of `{}`", commands_with_flag.join("`, `")))
        }
        ErrorKind::UnknownArgument if names_one_server && !invalid.starts_with("--") => {
            Some("give a server's command in quotes: --server 'npx -y PACKAGE'".to_owned())
        }
        _ => None,
    };
    // The usage line repeats the arguments, and clap's own tip is to pass a flag as a value.
    error.remove(ContextKind::Usage);
    error.remove(ContextKind::Suggested);
    if let Some(tip) = tip {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![StyledStr::from(tip)]));
    }
    error
}
