//! The one line by which the model learns of a server whose tools are deferred.

use crate::document::{Code, Diagnostic};
use crate::model::offer::{Offer, Wire};

const MAX_SUMMARY_CHARACTERS: usize = 250;
const MAX_BLOCK_BYTES: usize = 4096;
/// The block's frame and the lines of Codex's own namespaces, as measured.
const OWN_BYTES: usize = 139;
const ELLIPSIS: &str = "...";

/// What the model is told of a server's namespace.
pub struct Announcement<'a> {
    pub server: usize,
    pub server_name: &'a str,
    pub namespace: &'a str,
    pub instructions: Option<&'a str>,
}

pub fn add(offer: &mut Offer, announcements: &[Announcement]) {
    let limit = summary_limit(announcements);
    for announcement in announcements {
        let (line, server) = (announcement.line(limit), Some(announcement.server));
        offer.add_up_front(server, Wire::text(line));
        if announcement.summary().chars().nth(limit).is_some() {
            let text = format!(
                "until it looks a tool up, the model sees only {limit} characters of the \
                 instructions' first line"
            );
            let fix = "Open the instructions with a short summary line";
            let reason = Diagnostic::explanation(text).code(Code::InstructionsCut).fix(fix);
            offer.diagnostics.push(reason.server(announcement.server_name));
        }
    }
}

/// The most characters that each summary may keep, for the whole block to fit.
fn summary_limit(announcements: &[Announcement]) -> usize {
    let fits = |limit: &usize| {
        let lines = announcements.iter().map(|announcement| announcement.line(*limit).len());
        OWN_BYTES + lines.sum::<usize>() <= MAX_BLOCK_BYTES
    };
    let limits: Vec<usize> = (1..=MAX_SUMMARY_CHARACTERS).collect();
    limits.partition_point(fits)
}

impl Announcement<'_> {
    fn summary(&self) -> &str {
        self.instructions.and_then(|text| text.lines().next()).unwrap_or_default().trim()
    }

    fn line(&self, limit: usize) -> String {
        let (namespace, summary) = (self.namespace, self.summary());
        if summary.is_empty() || limit <= ELLIPSIS.len() {
            format!("- {namespace}\n")
        } else if summary.chars().nth(limit).is_none() {
            format!("- {namespace}: {summary}\n")
        } else {
            let kept: String = summary.chars().take(limit - ELLIPSIS.len()).collect();
            format!("- {namespace}: {kept}{ELLIPSIS}\n")
        }
    }
}
