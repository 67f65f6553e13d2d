//! The top of `--help`, which groups the commands by who uses them. clap has one flat list.

use clap::Command;

use crate::base::output::{stdout_screen, wrapping};

const GROUPS: [(&str, &[&str]); 4] = [
    ("For your own machine", &["installed", "why", "usage", "trim", "undo"]),
    ("For a repository or a team", &["check", "diff", "fleet"]),
    ("For a server's author", &["lint", "test", "name"]),
    ("Other commands", &["rules", "serve", "completions"]),
];

const COMMON_OPTIONS: [(&str, &str); 4] = [
    ("--launch", "Start the local servers, to list their tools and count their tokens"),
    ("--fix", "Write the fixes that have one right answer"),
    ("--harness LIST", "Only these harnesses"),
    ("--json", "Print the report as JSON"),
];

/// A clap help template for `program`.
pub fn template(program: &Command) -> String {
    let command = |name: &&'static str| {
        Some(row(name, &program.find_subcommand(name)?.get_about()?.to_string()))
    };
    let group = |(title, names): (&str, &[&'static str])| {
        format!("{title}:\n{}\n", names.iter().filter_map(command).collect::<String>())
    };
    format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}Most used options:\n{}\n\
         Options of every command:\n{{options}}{{after-help}}",
        GROUPS.map(group).concat(),
        COMMON_OPTIONS.map(|(flag, about)| row(flag, about)).concat(),
    )
}

fn row(name: &str, about: &str) -> String {
    let (first, rest) = (format!("  {name:16}"), " ".repeat(18));
    let width = stdout_screen().width.min(100);
    textwrap::fill(about, wrapping(width).initial_indent(&first).subsequent_indent(&rest)) + "\n"
}
