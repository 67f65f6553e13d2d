//! The result of a launch, masked before anything renames, cuts or counts it.

use harnesses::model::offer::Catalogue;
use secrecy::ExposeSecret;
use serde_json::Value;

use super::failure::LINE_CHARACTERS;
use super::{Failure, FailureKind, Listing, Outcome};
use crate::base::redact::{Exposed, Mask, Safe};

const STDERR_LINES: usize = 10;

/// A server's tool list, masked. Hidden characters are still in it, for the rules to find.
#[derive(Default)]
pub struct Listed {
    pub catalogue: Catalogue,
    pub server_name: Option<Safe>,
    pub server_version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub noise_lines: usize,
    pub cursor_looped: bool,
    /// Where the mask found a secret.
    pub leaks: Vec<Leak>,
}

pub struct Leak {
    /// An index into the tools; `None` for the instructions.
    pub tool: Option<usize>,
    pub secret: Exposed,
}

pub struct Failed {
    pub needs_auth: bool,
    /// A clause: "exited with code 3".
    pub cause: Safe,
    /// The last lines of its stderr.
    pub stderr: Safe,
    /// What to do next. `None` if stderr explains the failure, or if the server needs a login and
    /// OAuth discovery has not found out how to get one.
    pub fix: Option<Safe>,
}

/// Masks every outcome. The mask first learns the secrets that all header helpers printed.
pub fn mask_all(outcomes: Vec<Outcome>, mask: &mut Mask) -> Vec<Result<Listed, Failed>> {
    for (name, value) in outcomes.iter().flat_map(|outcome| &outcome.helper_headers) {
        mask.learn_named(name, value.expose_secret());
    }
    let masked = |outcome: Outcome| match outcome.result {
        Ok(listing) => Ok(Listed::new(listing, mask)),
        Err(failure) => Err(Failed::new(&failure, mask)),
    };
    outcomes.into_iter().map(masked).collect()
}

impl Listed {
    pub fn new(listing: Listing, mask: &Mask) -> Self {
        let short = |text: &str| mask.line(text).cut(LINE_CHARACTERS);
        Self {
            server_name: listing.server_name.as_deref().map(short),
            server_version: listing.server_version.as_deref().map(short),
            protocol_version: Some(short(&listing.protocol_version)),
            noise_lines: listing.noise_lines,
            cursor_looped: listing.cursor_looped,
            ..Self::of_catalogue(listing.catalogue, mask)
        }
    }

    pub fn of_catalogue(mut catalogue: Catalogue, mask: &Mask) -> Self {
        let mut leaks = Vec::new();
        for (index, tool) in catalogue.tools.iter_mut().enumerate() {
            let exposed = mask.apply_to_json(tool);
            leaks.extend(exposed.into_iter().map(|secret| Leak { tool: Some(index), secret }));
        }
        let mut instructions = Value::from(catalogue.instructions.take());
        let exposed = mask.apply_to_json(&mut instructions);
        leaks.extend(exposed.into_iter().map(|secret| Leak { tool: None, secret }));
        catalogue.instructions = instructions.as_str().map(str::to_owned);
        Self { catalogue, leaks, ..Self::default() }
    }

    /// The list without the tools at the sorted indexes `hidden`.
    pub fn without(&self, hidden: &[usize]) -> Self {
        let new_index =
            |index: usize| hidden.binary_search(&index).err().map(|before| index - before);
        let tools = self.catalogue.tools.iter().enumerate();
        let tools = tools.filter(|(index, _)| new_index(*index).is_some());
        let leaks = self.leaks.iter().filter_map(|leak| {
            let tool = match leak.tool {
                Some(index) => Some(new_index(index)?),
                None => None,
            };
            Some(Leak { tool, secret: leak.secret.clone() })
        });
        let catalogue = Catalogue {
            tools: tools.map(|(_, tool)| tool.clone()).collect(),
            instructions: self.catalogue.instructions.clone(),
            ..Catalogue::default()
        };
        let Self { noise_lines, cursor_looped, .. } = *self;
        Self { catalogue, leaks: leaks.collect(), noise_lines, cursor_looped, ..Self::default() }
    }

    pub fn same_answer(&self, other: &Self) -> bool {
        (&self.server_version, &self.catalogue.instructions, &self.catalogue.tools)
            == (&other.server_version, &other.catalogue.instructions, &other.catalogue.tools)
    }
}

impl Failed {
    pub fn new(failure: &Failure, mask: &Mask) -> Self {
        let stderr = mask.excerpt(&failure.stderr);
        let written = stderr.lines().rev().filter(|line| !line.as_str().trim().is_empty());
        let last: Vec<Safe> =
            written.take(STDERR_LINES).map(|line| line.cut(LINE_CHARACTERS)).collect();
        // The end of its stderr is more useful than the advice to run the server by hand.
        let explains_itself = failure.kind == FailureKind::Ended && !last.is_empty();
        Self {
            needs_auth: failure.needs_auth(),
            cause: failure.masked(mask),
            stderr: Safe::join(last.iter().rev(), "\n"),
            fix: (!failure.needs_auth() && !explains_itself).then(|| failure.fix.into()),
        }
    }

    /// What to do next, when the server was named on the command line.
    pub fn advice(&self) -> Safe {
        self.fix.clone().unwrap_or_else(|| match self.needs_auth {
            true => "Pass a valid token with --header 'Authorization: Bearer ${TOKEN}'".into(),
            false => "Give it what it asks for, with --env and --cwd or in its command".into(),
        })
    }
}
