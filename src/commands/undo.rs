//! `toolscore undo`

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::flags::context::Context;
use super::flags::output::OutputArgs;
use crate::base::error::{Error, Exit, Result};
use crate::base::place::Folders;
use crate::base::prose::{ago, counted};
use crate::base::redact::{Mask, Safe, safe};
use crate::render::doc::{Doc, Item, Tone};
use crate::render::{Detail, Report};
use crate::report::SCHEMA_VERSION;
use crate::write::{self, Undone};

const EXAMPLES: &str = "Examples:
  toolscore undo    Run it again for the write before";

/// Take back the last write of --apply or --fix
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs<Undo>,
}

/// The write that was taken back.
#[derive(Serialize, JsonSchema)]
pub struct Undo {
    pub schema_version: u32,
    pub headline: Safe,
    pub command: Safe,
    pub files: Vec<RestoredFile>,
    /// How many earlier writes can still be taken back.
    pub earlier: usize,
    #[serde(flatten)]
    pub folders: Folders,
}

#[derive(Serialize, JsonSchema)]
pub struct RestoredFile {
    pub path: Safe,
    /// It has its former bytes. If not, it has kept later changes to other keys.
    pub exact: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Exit> {
        let host = context.host.host(Path::new("."))?;
        let nothing =
            || Error::new("there is no write to take back", "`trim --apply` and `--fix` make one");
        let undone = write::undo(&host)?.ok_or_else(nothing)?;
        context.mask.learn_environment(&host.env);
        self.output.emit(&Undo::new(&undone, Folders::of(&host, &context.mask), &context.mask))
    }
}

impl Undo {
    fn new(undone: &Undone, folders: Folders, mask: &Mask) -> Self {
        let command = mask.line(&undone.record.command);
        let when = ago(
            Timestamp::from_second(undone.record.written_at).unwrap_or_default(),
            Timestamp::now(),
        );
        let file =
            |(path, exact): &(PathBuf, bool)| RestoredFile { path: mask.path(path), exact: *exact };
        Self {
            schema_version: SCHEMA_VERSION,
            headline: match undone.files.is_empty() {
                true => safe!(
                    "The files hold nothing of `{}` ({}), so none was changed.",
                    command,
                    when
                ),
                false => safe!("Took back `{}` ({}).", command, when),
            },
            command,
            files: undone.files.iter().map(file).collect(),
            earlier: undone.earlier,
            folders,
        }
    }
}

impl Report for Undo {
    fn view(&self, _: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        doc.list(self.files.iter().map(|file| {
            let state =
                if file.exact { "is as it was" } else { "keeps the changes made to it since" };
            Item::new(safe!("{} {}.", self.folders.short(&file.path), state))
        }));
        doc.note([(self.earlier > 0)
            .then(|| safe!("{} can be taken back too.", counted(self.earlier, "earlier write")))]);
        doc
    }
}
