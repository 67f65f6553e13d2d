//! `toolscore manual`, which the release archive's man page comes from.

use clap_mangen::Man;

use super::flags::context::Context;
use crate::base::error::{Error, Exit, Result};
use crate::base::output;

/// Print the man page
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, program: &clap::Command, context: &Context) -> Result<Exit> {
        let page = page(program).map_err(|error| Error::new(error, "Use `toolscore --help`"))?;
        output::print(&context.mask.text(&page))?;
        Ok(Exit::Done)
    }
}

/// One page, with a section for each command.
fn page(program: &clap::Command) -> std::io::Result<String> {
    let top = Man::new(program.clone());
    let mut page = section(|out| top.render_title(out))?;
    for render in [
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        page += &section(|out| render(&top, out))?;
    }
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        page += &format!(".SH \"TOOLSCORE {}\"\n", command.get_name().to_uppercase());
        let man = Man::new(command.clone());
        for render in [Man::render_description_section, Man::render_options_section] {
            page += &section(|out| render(&man, out))?.replace(".SH ", ".SS ");
        }
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        page += &format!(".PP\n.nf\n{}\n.fi\n", examples.replace('\\', "\\e"));
    }
    Ok(page)
}

fn section(
    render: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
) -> std::io::Result<String> {
    let mut roff = Vec::new();
    render(&mut roff)?;
    Ok(String::from_utf8_lossy(&roff).into_owned())
}
