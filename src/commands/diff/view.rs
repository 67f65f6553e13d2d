//! The layout of a `diff` report.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::report::{Change, Diff, Edit, Kind, Role, Tokens};
use crate::base::error::Exit;
use crate::base::prose::{counted, known, listed, number, some_of};
use crate::base::redact::{Safe, safe};
use crate::render::common::see_the_rest;
use crate::render::doc::{Column, Doc, Item, Line, Tone};
use crate::render::{Detail, Report, findings};

const MAX_SEGMENTS: usize = 7;
const SEGMENT_CHARACTERS: usize = 120;
const NAME_CHARACTERS: usize = 64;

/// Items that differ only in their harness, shown as one.
struct Merged<'d, T> {
    first: &'d T,
    /// Such as " in A and B". It is empty if the items have no harness.
    harnesses: Safe,
}

impl Report for Diff {
    fn view(&self, detail: Detail) -> Doc {
        let all = self.merge_harnesses(&self.changes, |change| &change.harness, merge_key);
        let mut doc = Doc::default();
        doc.paragraph(Tone::Strong.of(self.headline(&all)));
        let (of_findings, of_servers): (Vec<_>, Vec<_>) =
            all.iter().partition(|change| change.first.finding.is_some());
        let item = |change| item(change, detail);
        doc.section("Changes", detail.items(15, of_servers.into_iter().map(item)));
        doc.section("Findings", detail.items(6, of_findings.into_iter().map(item)));
        doc.section("Not compared", detail.items(6, self.not_compared_items(detail)));
        if !all.is_empty() {
            self.token_table(&mut doc, detail);
        }
        if !self.unmatched_ignores.is_empty() {
            let patterns =
                self.unmatched_ignores.iter().map(|pattern| safe!("`{}`", pattern.cut(80)));
            let patterns = Safe::join(patterns, " or ");
            doc.paragraph(Tone::Warning.of(safe!("No tool matches --ignore {}.", patterns)));
        }
        self.footer(&mut doc, detail);
        doc
    }

    fn exit(&self) -> Exit {
        if !self.changes.is_empty() {
            Exit::GateFailed
        } else if self.not_compared.iter().any(|row| row.listed_in_old) {
            Exit::Unjudged
        } else {
            Exit::Done
        }
    }
}

impl Diff {
    fn merge_harnesses<'d, T, K: Hash + Eq>(
        &self,
        items: &'d [T],
        harness: fn(&T) -> &Option<Safe>,
        key: impl Fn(&'d T) -> K,
    ) -> Vec<Merged<'d, T>> {
        let mut groups: IndexMap<K, (&T, IndexSet<Safe>)> = IndexMap::new();
        for item in items {
            let (_, names) = groups.entry(key(item)).or_insert((item, IndexSet::new()));
            names.extend(harness(item).iter().map(|id| self.harness_name(id)));
        }
        let merged = groups.into_values().map(|(first, mut names)| {
            names.sort();
            let names = listed(&Vec::from_iter(names));
            let harnesses = if names.is_empty() { names } else { safe!(" in {}", names) };
            Merged { first, harnesses }
        });
        merged.collect()
    }

    fn headline(&self, all: &[Merged<Change>]) -> Safe {
        let missed: IndexSet<&Safe> = self.not_compared.iter().map(|row| &row.server).collect();
        let caveat = match missed.len() {
            0 => Safe::default(),
            count => safe!("; the tools of {} were not compared", counted(count, "server")),
        };
        let servers: IndexSet<Safe> =
            all.iter().filter_map(|change| Some(change.first.server.as_ref()?.cut(30))).collect();
        let found = match (all.len(), self.servers_compared) {
            (0, 0) => "No change in the configuration".into(),
            (0, compared) => safe!("No change in {}", counted(compared, "server")),
            (count, _) if servers.is_empty() => counted(count, "change"),
            (count, _) => {
                safe!("{}, in {}", counted(count, "change"), some_of(&Vec::from_iter(servers), 3))
            }
        };
        safe!("{}{}.", found, caveat)
    }

    /// The servers that decide the exit code come first.
    fn not_compared_items(&self, detail: Detail) -> impl Iterator<Item = Item> {
        let mut rows = self.merge_harnesses(
            &self.not_compared,
            |row| &row.harness,
            |row| (&row.server, &row.reason),
        );
        rows.sort_by_key(|row| !row.first.listed_in_old);
        rows.into_iter().map(move |Merged { first, harnesses }| {
            let head =
                Tone::Strong.of(first.server.cut(NAME_CHARACTERS)).then(Tone::Muted.of(harnesses));
            Item::new(head.then(safe!(": {}.", first.reason.cut(characters(detail)))))
        })
    }

    fn token_table(&self, doc: &mut Doc, detail: Detail) {
        let changed = self.tokens.iter().filter(|row| {
            row.old != row.new
                && row.old_basis.zip(row.new_basis).is_none_or(|(old, new)| old == new)
        });
        let row = |row: &Tokens| {
            let [old, new] = [row.old, row.new].map(known);
            let change = row.change.map_or("?".into(), |change| {
                let sign = if change < 0 { "-" } else { "+" };
                safe!("{}{}", sign, number(change.unsigned_abs() as usize))
            });
            [self.harness_name(&row.harness), old, new, change].map(Line::from).into()
        };
        let rows: Vec<Vec<Line>> = changed.take(detail.limit(20)).map(row).collect();
        if !rows.is_empty() {
            doc.heading("Estimated tokens in every request");
            let numbers = ["Old", "New", "Change"].map(Column::number);
            doc.table([Column::text("Harness")].into_iter().chain(numbers).collect(), rows);
        }
    }

    fn footer(&self, doc: &mut Doc, detail: Detail) {
        let ignored = (self.ignored_tools > 0)
            .then(|| safe!("--ignore passed over {}.", counted(self.ignored_tools, "tool")));
        let launch = (self.servers_compared == 0 && !self.not_compared.is_empty())
            .then(|| "To compare tools, save both reports with `--launch`.".into());
        let more = see_the_rest(detail)
            .filter(|_| !self.changes.is_empty() || self.not_compared.len() > 1);
        doc.note(self.notes.iter().cloned().map(Some).chain([ignored, launch, more]));
    }
}

/// It leaves out the word diffs, which become coarser once their time limit is reached.
fn merge_key(change: &Change) -> impl Hash + Eq {
    let message = change.finding.as_ref().map(|finding| (&finding.rule, &finding.message));
    let edits = Vec::from_iter(change.edits.iter().map(|edit| (&edit.at, &edit.old, &edit.new)));
    (change.kind, &change.server, &change.tool, edits, message)
}

fn item(Merged { first: change, harnesses }: &Merged<Change>, detail: Detail) -> Item {
    let names = change.server.iter().chain(&change.tool).map(|name| name.cut(NAME_CHARACTERS));
    let (subject, what) = (Safe::join(names, "/"), phrase(change.kind));
    if let Some(finding) = &change.finding {
        let subject = Some(subject).filter(|text| !text.is_empty()).or(finding.path.clone());
        let head = Line::from(safe!("{}: ", what)).then(findings::severity(finding.severity));
        let about = safe!(" {}{}", subject.unwrap_or_default(), harnesses);
        let head = head.then(" ").then(Tone::Strong.of(&finding.rule)).then(Tone::Muted.of(about));
        let advice = findings::advice(finding);
        let is_added = change.kind == Kind::FindingAdded;
        return Item::new(head).details((detail.is_all() && is_added).then_some(advice));
    }
    let shown = detail.limit(3);
    let rest = change.edits.len().saturating_sub(shown);
    let head = Tone::Strong.of(subject).then(safe!(": {}", what)).then(Tone::Muted.of(harnesses));
    Item::new(head)
        .details(change.edits.iter().take(shown).map(|edit| word_diff(edit, detail)))
        .details((rest > 0).then(|| Tone::Muted.of(safe!("and {} more", number(rest)))))
}

/// Uses the same markers as `git diff --word-diff`.
fn word_diff(edit: &Edit, detail: Detail) -> Line {
    let (segments, characters) = (detail.limit(MAX_SEGMENTS).max(MAX_SEGMENTS), characters(detail));
    let mut line = match edit.at.as_str() {
        _ if edit.words.is_empty() => {
            let what = if edit.new.is_some() { "added, empty" } else { "removed, empty" };
            return Tone::Muted.of(safe!("{}: {}", edit.at.cut(characters), what));
        }
        "/description" | "instructions" => Line::default(),
        _ => Tone::Muted.of(safe!("{}: ", edit.at.cut(characters))),
    };
    for words in edit.words.iter().take(segments) {
        let text = words.text.cut(characters);
        line = line.then(match words.role {
            Role::Context => text.into(),
            Role::Removed => Tone::Bad.of(safe!("[-{}-]", text)),
            Role::Added => Tone::Good.of(safe!("{{+{}+}}", text)),
        });
    }
    let is_cut = edit.words.iter().skip(segments).any(|words| words.role != Role::Context);
    if is_cut { line.then(Tone::Muted.of(" (and more)")) } else { line }
}

fn characters(detail: Detail) -> usize {
    if detail.is_all() { usize::MAX } else { SEGMENT_CHARACTERS }
}

fn phrase(kind: Kind) -> &'static str {
    match kind {
        Kind::DescriptionChanged => "description changed",
        Kind::InstructionsChanged => "instructions changed",
        Kind::SchemaChanged => "schema changed",
        Kind::AnnotationsChanged => "annotations changed",
        Kind::DefinitionChanged => "definition changed",
        Kind::CommandChanged => "command changed",
        Kind::VersionChanged => "version changed",
        Kind::ServerAdded => "server added",
        Kind::ServerRemoved => "server removed",
        Kind::ServerEnabled => "now loads",
        Kind::ServerDisabled => "no longer loads",
        Kind::ToolAdded => "tool added",
        Kind::ToolRemoved => "tool removed",
        Kind::ToolEnabled => "now reaches the model",
        Kind::ToolDisabled => "no longer reaches the model",
        Kind::DeferralChanged => "deferral changed",
        Kind::FindingAdded => "new",
        Kind::FindingResolved => "resolved",
    }
}
