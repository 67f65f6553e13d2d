//! The result of a launch, masked before anything renames, cuts or counts it.

use std::time::Duration;

use harnesses::model::entry::Transport;
use harnesses::model::offer::Catalogue;
use secrecy::ExposeSecret;
use serde_json::Value;

use super::failure::{LINE_CHARACTERS, Traces};
use super::{Failure, FailureKind, Listing, Outcome, error_line};
use crate::base::redact::{Exposed, Mask, Safe, safe};

const STDERR_LINES: usize = 10;

/// A server's tool list, masked. Hidden characters are still in it, for the rules to find.
#[derive(Clone, Default)]
pub struct Listed {
    pub catalogue: Catalogue,
    pub server_name: Option<Safe>,
    pub server_version: Option<Safe>,
    pub protocol_version: Option<Safe>,
    pub noise_lines: usize,
    pub cursor_looped: bool,
    /// Whether it declares the `tools` capability.
    pub declares_tools: bool,
    /// The end of its stderr.
    pub stderr: Safe,
    /// From the start of the process to the last page of tools.
    pub elapsed: Duration,
    /// Where the mask found a secret.
    pub leaks: Vec<Leak>,
}

#[derive(Clone)]
pub struct Leak {
    /// An index into the tools; `None` for the instructions.
    pub tool: Option<usize>,
    pub secret: Exposed,
}

pub struct Failed {
    pub kind: FailureKind,
    pub needs_auth: bool,
    /// A clause: "exited with code 3".
    pub cause: Safe,
    /// The last lines of its stderr.
    pub stderr: Safe,
    /// All that was kept of its stderr, its stdout and its error's message.
    pub output: Safe,
    /// The line of that which names the error.
    pub error_line: Option<Safe>,
    /// How long it took to list its tools, if it did and that was too late.
    pub took: Option<Duration>,
    /// Its stdout ends in JSON that no line break follows.
    pub has_open_message: bool,
    /// The transport on which its URL does answer.
    pub answers_on: Option<Transport>,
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
        Ok(listing) => Ok(Listed { elapsed: outcome.elapsed, ..Listed::new(listing, mask) }),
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
            declares_tools: !listing.capabilities["tools"].is_null(),
            stderr: mask.excerpt(&listing.stderr),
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
        let Traces { stderr, stdout, has_open_message, answers_on } = &*failure.traces;
        let [stderr, stdout, said] = [stderr, stdout, &failure.said].map(|text| mask.excerpt(text));
        let written = stderr.lines().rev().filter(|line| !line.as_str().trim().is_empty());
        let last: Vec<Safe> =
            written.take(STDERR_LINES).map(|line| line.cut(LINE_CHARACTERS)).collect();
        // The end of its stderr is more useful than the advice to run the server by hand.
        let explains_itself = failure.kind == FailureKind::Ended && !last.is_empty();
        Self {
            kind: failure.kind,
            took: None,
            error_line: error_line::find(&stderr).map(|line| line.cut(LINE_CHARACTERS)),
            output: Safe::join([&stderr, &stdout, &said], "\n"),
            has_open_message: *has_open_message,
            answers_on: *answers_on,
            needs_auth: failure.needs_auth(),
            cause: failure.masked(mask),
            stderr: Safe::join(last.iter().rev(), "\n"),
            fix: (!failure.needs_auth() && !explains_itself).then(|| failure.fix.into()),
        }
    }

    /// A server that did list its tools, but later than its harness waits.
    pub fn late(listed: &Listed) -> Self {
        let failure = Failure::new(FailureKind::TimedOut, "");
        let cause = safe!("took {:.1} s to start", listed.elapsed.as_secs_f64());
        Self { cause, took: Some(listed.elapsed), ..Self::new(&failure, &Mask::default()) }
    }

    /// The end of its stderr, after the line that names the error if that came earlier.
    pub fn stderr_with_error(&self) -> Safe {
        let is_shown = |line: &&Safe| self.stderr.as_str().contains(line.as_str());
        let earlier = self.error_line.iter().filter(|line| !is_shown(line));
        Safe::join(earlier.chain([&self.stderr]), "\n")
    }

    /// What to do next, when the server was named on the command line.
    pub fn advice(&self) -> Safe {
        self.fix.clone().unwrap_or_else(|| match self.needs_auth {
            true => "Pass a valid token with --header 'Authorization: Bearer ${TOKEN}'".into(),
            false => "Give it what it asks for, with --env and --cwd or in its command".into(),
        })
    }
}
