//! `toolscore rules`

use super::report::Rules;
use crate::base::error::{Error, Exit, Result};
use crate::base::suggest::did_you_mean;
use crate::commands::flags::output::OutputArgs;
use crate::judge::rules;

const EXAMPLES: &str = "Examples:
  toolscore rules
  toolscore rules url-without-type";

/// List the rules, or explain one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule's id, as a finding gives it
    id: Option<String>,
    #[command(flatten)]
    output: OutputArgs<Rules>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(id) = self.id.as_deref().filter(|id| rules::by_id(id).is_none()) {
            let advice = did_you_mean(id, rules::all().map(|rule| rule.id));
            let advice = advice.unwrap_or_else(|| "Run `toolscore rules` for the ids".into());
            return Err(Error::new(format!("no rule has the id `{id}`"), advice));
        }
        self.output.emit(&Rules::new(self.id.as_deref()))
    }
}
