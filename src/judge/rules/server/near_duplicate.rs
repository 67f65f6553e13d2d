use std::collections::{HashMap, HashSet};

use super::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::effect::{Effect, is_verb};
use crate::judge::definition::similar::{Clusters, join_similar};
use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::{content_words, folded_name, stem, summary};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};
use crate::judge::rules::wording::quoted;

pub static RULE: Rule = Rule {
    id: "near-duplicate",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "Tools of a server have the same name once case, separators and synonyms are folded, \
        or descriptions of six or more content words that share 60% of them (Jaccard \
        similarity). Each cluster is one finding. \
        Sections such as \"Args:\" are left out of the comparison. The finding is info \
        when the few words that differ are the ones that tell the tools apart.",
    why: "A model picks between look-alikes at random.",
    example: r#"[{"name": "search_issues"}, {"name": "findIssues"}]"#,
    fix: "Merge the tools, or say in each description how it differs from the others.",
};

static DIRECTIONS: WordList = WordList::new("left right first last next previous oldest newest");

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let named = subject.tools.iter().filter(|tool| !tool.name.is_empty());
    let tools: Vec<_> = named.filter(|tool| seen.insert(tool.name)).collect();
    let mut clusters = Clusters::new(tools.len());
    let mut first_named = HashMap::new();
    let folded = tools.iter().map(|tool| folded_name(tool.name));
    for (index, name) in folded.enumerate().filter(|(_, name)| !name.is_empty()) {
        clusters.join(*first_named.entry(name).or_insert(index), index);
    }
    let summaries: Vec<&str> = tools.iter().map(|tool| summary(tool.description)).collect();
    join_similar(&summaries, &mut clusters);

    let members = |cluster: Vec<usize>| Vec::from_iter(cluster.iter().map(|index| tools[*index]));
    clusters.finish().into_iter().filter_map(|cluster| finding(&members(cluster))).collect()
}

fn finding(cluster: &[&Tool]) -> Option<Finding> {
    let names = quoted(cluster.iter().map(|tool| tool.name))?;
    let meanings = cluster.iter().map(|tool| folded_name(tool.name)).collect::<HashSet<_>>().len();
    let shared =
        if meanings == 1 { "names that mean the same" } else { "nearly the same description" };
    let message = format!("{names} have {shared}, so a model may pick the wrong one");
    let fix = "Merge them, or say in each description how it differs from the others";
    let is_family = meanings == cluster.len() && are_told_apart(cluster);
    let severity = if is_family { Severity::Info } else { Severity::Medium };
    let finding = RULE.finding(message, fix);
    Some(finding.severity(severity).tool(cluster[0].name).rests_on(&[Basis::OneList]))
}

/// Whether every tool but one has a word of its own that states an effect, a direction, or a noun
/// from its name. Tools that push to the left and to the right of a list are rightly worded alike.
fn are_told_apart(cluster: &[&Tool]) -> bool {
    let vocabularies: Vec<HashSet<_>> =
        cluster.iter().map(|tool| content_words(summary(tool.description)).collect()).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in vocabularies.iter().flatten() {
        *counts.entry(word).or_default() += 1;
    }
    let readers = cluster.iter().filter(|tool| tool.effect == Effect::Read).count();
    let stands_out = |(tool, vocabulary): &(&&Tool, &HashSet<String>)| {
        let nouns: HashSet<_> =
            tool.name_words.iter().filter(|word| !is_verb(word)).map(|word| stem(word)).collect();
        let has_own_effect = tool.effect.changes_state() && readers + 1 == cluster.len();
        let mut own_words = vocabulary.iter().filter(|word| counts[word.as_str()] == 1);
        own_words.any(|word| {
            has_own_effect || nouns.contains(word.as_str()) || DIRECTIONS.contains(word)
        })
    };
    cluster.iter().zip(&vocabularies).filter(stands_out).count() + 1 >= cluster.len()
}
