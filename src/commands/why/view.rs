//! The layout of a `why` report: one section for each harness.

use super::report::{Fate, ToolRow, Why};
use super::tool_table;
use crate::base::group::grouped_by;
use crate::base::place::Place;
use crate::base::prose::{about_tokens, ago, counted, listed, some_of};
use crate::base::redact::{Safe, safe};
use crate::judge::policy::Finding;
use crate::judge::rule::Severity;
use crate::render::common::{see_the_rest, tokens_caption};
use crate::render::doc::{Doc, Item, Line, Tone};
use crate::render::{Detail, Report, findings, fixes};
use crate::report::installed::matrix::Standing;
use crate::report::installed::{EntryRow, Spending, State, Status, Transport};

/// How many entries, and how many tools, are shown for each harness.
const ITEMS: usize = 10;
/// How many findings are shown for each entry.
const FINDINGS: usize = 6;
/// How many rows the table of a server's tools has.
const TOOLS: usize = 40;

impl Report for Why {
    fn appendix(&self) -> Doc {
        fixes::section(self.fixes.as_ref(), &self.folders)
    }

    fn view(&self, detail: Detail) -> Doc {
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(&self.headline));
        doc.note(self.differences.iter().cloned().map(Some));
        let found = grouped_by(&self.findings, |finding| {
            (finding.harness.as_ref(), finding.server.as_ref())
        });
        let mut is_cut = found.values().any(|group| group.len() > detail.limit(FINDINGS));
        let mut absent = Vec::new();
        for (id, name) in &self.harness_names {
            let entries = self.configured_in.iter().filter(|entry| entry.harness == *id);
            let entries: Vec<&EntryRow> = entries.collect();
            let tools = self.tool_items(id, detail);
            is_cut |= entries.len().max(tools.len()) > detail.limit(ITEMS);
            let unreadable =
                self.unreadable.iter().filter(|finding| finding.harness.as_ref() == Some(id));
            let unreadable: Vec<_> =
                unreadable.map(|finding| findings::item(finding, 0, &self.folders)).collect();
            absent.extend((entries.is_empty() && unreadable.is_empty()).then(|| name.clone()));
            let entries = entries.into_iter().map(|entry| {
                let groups =
                    [Some(id), None].map(|harness| found.get(&(harness, Some(&entry.name))));
                self.entry(
                    entry,
                    &groups.into_iter().flatten().flatten().copied().collect::<Vec<_>>(),
                    detail,
                )
            });
            let lists = [entries.collect(), tools, unreadable];
            doc.section(name, lists.into_iter().flat_map(|items| detail.items(ITEMS, items)));
        }
        is_cut |= tool_table::add(&mut doc, self, detail.limit(TOOLS));
        let untried = self.configured_in.iter().filter(|entry| {
            entry.enabled
                && entry.failure().is_none()
                && entry.status == Status::NotLaunched
                && entry.spending().is_none()
        });
        let (local, remote): (Vec<_>, Vec<_>) =
            untried.partition(|entry| entry.transport == Some(Transport::Stdio));
        let suggests_launch = |entries: Vec<_>| !entries.is_empty();
        doc.note([
            fixes::hint(self.fixes.as_ref()),
            (!absent.is_empty()).then(|| safe!("Not configured in {}.", listed(&absent))),
            (!self.unlisted.is_empty())
                .then(|| safe!("Not listed, so not searched: {}.", some_of(&self.unlisted, 5))),
            suggests_launch(local).then(|| "Add --launch to see whether it starts.".into()),
            suggests_launch(remote)
                .then(|| "Add --launch --remote to see whether it answers.".into()),
            see_the_rest(detail).filter(|_| is_cut || detail != Detail::USUAL),
            self.configured_in
                .iter()
                .filter_map(|entry| entry.remembered.as_ref()?.time())
                .min()
                .filter(|_| !self.tools.is_empty())
                .map(|then| tokens_caption(Some(then), self.generated_at)),
        ]);
        doc
    }
}

impl Why {
    fn entry(&self, entry: &EntryRow, found: &[&Finding], detail: Detail) -> Item {
        let state = match (entry.state, entry.status) {
            _ if entry.fails() => Tone::Bad.of("fails"),
            _ if Standing::of(entry) == Standing::Fails => Tone::Bad.of("failed"),
            (State::Loaded, Status::Skipped) => Tone::Warning.of("not listed"),
            (State::Loaded, Status::NeedsAuth) => {
                Tone::Warning.of("loaded, but needs authentication")
            }
            (State::Loaded, _) => Tone::Good.of("loaded"),
            (State::Invalid | State::Unread | State::Blocked, _) => {
                Tone::Bad.of(entry.state.word())
            }
            _ => Tone::Warning.of(entry.state.word()),
        };
        let place = self.folders.line(&entry.config_path, entry.line);
        let command =
            entry.command.as_ref().map(|command| Tone::Muted.of(safe!("`{}`", command.cut(200))));
        let cost = entry.spending().map(|Spending { tools, tokens, .. }| {
            let (tools, tokens) = (counted(tools, "tool"), about_tokens(tokens));
            safe!("The model gets {}, for {} in every request.", tools, tokens)
        });
        let is_live = entry.enabled || entry.state == State::Pending;
        // If it fails as a finding predicts, the entry already shows the same fix.
        let found: Vec<&Finding> = found
            .iter()
            .copied()
            .filter(|finding| is_live && Some(&finding.fix) != entry.fix.as_ref())
            .collect();
        let lead = match entry.status {
            Status::NotLaunched if entry.enabled && !entry.fails() => "toolscore does not start it",
            _ => "Why",
        };
        let is_unexplained = entry.status == Status::Failed
            && entry.cause.is_none()
            && entry.set_at.is_none()
            && entry.transport == Some(Transport::Stdio);
        let doubt = match found.iter().any(|finding| finding.severity == Severity::High) {
            true => "The findings below may be the cause.",
            false => "No cause that toolscore knows fits this failure.",
        };
        let log = match &entry.evidence {
            Some(line) if entry.cause.is_some() && !detail.is_all() => Some(line.clone()),
            _ => entry.log(),
        };
        Item::new(state.then(safe!(": `{}` at {} ({})", entry.name, place, entry.scope.word())))
            .details(command)
            .details(cost)
            .details(self.explanation(
                lead,
                entry.failure(),
                entry.cause.as_ref().map_or(&entry.set_at, |cause| &cause.at),
                &entry.fix,
            ))
            .details(self.past_failure(entry))
            .details(is_unexplained.then_some(doubt))
            .details(found.into_iter().take(detail.limit(FINDINGS)).map(finding))
            .verbatim(log)
    }

    fn past_failure(&self, entry: &EntryRow) -> Vec<Line> {
        let launched_at = entry.remembered.as_ref().and_then(|launch| launch.time());
        let Some((failure, then)) = entry.past_failure().zip(launched_at) else {
            return Vec::new();
        };
        let reason = safe!("{} ({})", failure.message, ago(then, self.generated_at));
        self.explanation("At its last launch", Some(&reason), &None, &failure.fix)
    }

    /// Tools that are withheld for the same reason share an item.
    fn tool_items(&self, harness: &Safe, detail: Detail) -> Vec<Item> {
        let asked_for = self.tools.iter().filter(|_| self.server_tools.is_empty());
        let withheld = self.server_tools.iter().filter(|tool| tool.reason.is_some());
        let tools = asked_for.chain(withheld).filter(|tool| tool.harness == *harness);
        let alike = grouped_by(tools, |tool| {
            let own = tool.reason.is_none().then_some(&tool.exposed_as);
            (&tool.server, &tool.reason, tool.set_at.as_ref().map(|at| &at.path), own)
        });
        let item = |tools: Vec<&ToolRow>| {
            let first = tools[0];
            let names: Vec<Safe> =
                tools.iter().map(|tool| safe!("`{}`", tool.tool.cut(80))).collect();
            let names = safe!(": {} of `{}`", some_of(&names, detail.limit(5)), first.server);
            let tokens = about_tokens(first.tokens);
            let exposure = safe!(", as `{}`, for {} in every request", first.exposed_as, tokens);
            let head = match first.fate {
                Fate::Sent => Tone::Good.of("sent in full").then(names).then(exposure),
                Fate::Deferred => Tone::Good.of("deferred").then(names).then(exposure),
                Fate::Filtered => Tone::Warning.of("filtered").then(names),
                Fate::Dropped => Tone::Bad.of("dropped").then(names),
                Fate::Replaced => Tone::Bad.of("replaced").then(names),
            };
            let explanation =
                self.explanation("Why", first.reason.as_ref(), &first.set_at, &first.fix);
            Item::new(head).details(explanation)
        };
        alike.into_values().map(item).collect()
    }

    fn explanation(
        &self,
        lead: &'static str,
        reason: Option<&Safe>,
        set_at: &Option<Place>,
        fix: &Option<Safe>,
    ) -> Vec<Line> {
        let place =
            set_at.as_ref().map(|at| safe!(" ({})", self.folders.place(at))).unwrap_or_default();
        let reason = reason.iter().map(|reason| safe!("{}: {}{}.", lead, reason, place));
        reason.chain(fix.iter().map(|step| safe!("Fix: {}.", step))).map(Line::from).collect()
    }
}

fn finding(finding: &Finding) -> Line {
    let head = findings::severity(finding.severity).then(" ").then(Tone::Strong.of(&finding.rule));
    head.then(safe!(": {}", findings::advice(finding)))
}
