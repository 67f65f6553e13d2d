use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::effect::{Effect, is_verb};
use crate::judge::definition::similar::{Clusters, join_similar};
use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::{content_words, folded_name, stem, summary};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};
use crate::judge::rules::tool::quoted;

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
    let tools: Vec<_> =
        subject.tools.iter().filter(|it| !it.name.is_empty() && seen.insert(it.name)).collect();
    let mut clusters = Clusters::new(tools.len());
    let folded: Vec<String> = tools.iter().map(|tool| folded_name(tool.name)).collect();
    let mut first_named = HashMap::new();
    for (index, name) in folded.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        clusters.join(*first_named.entry(name).or_insert(index), index);
    }
    join_similar(
        &tools.iter().map(|tool| summary(tool.description)).collect::<Vec<_>>(),
        &mut clusters,
    );

    let members =
        |cluster: Vec<usize>| cluster.into_iter().map(|index| tools[index]).collect::<Vec<_>>();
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
    Some(
        RULE.finding(message, fix)
            .severity(severity)
            .tool(cluster[0].name)
            .rests_on(&[Basis::OneList]),
    )
}

/// Whether all tools but one state what is theirs alone: an effect, a direction, or a thing from
/// their name. Pushing to the left and to the right of a list is rightly worded alike.
fn are_told_apart(cluster: &[&Tool]) -> bool {
    let vocabularies: Vec<HashSet<_>> =
        cluster.iter().map(|tool| content_words(summary(tool.description)).collect()).collect();
    let mut users: HashMap<&str, usize> = HashMap::new();
    for word in vocabularies.iter().flatten() {
        *users.entry(word).or_default() += 1;
    }
    let readers = cluster.iter().filter(|tool| tool.effect == Effect::Read).count();
    let stands_out = |(tool, vocabulary): &(&&Tool, &HashSet<Cow<str>>)| {
        let things: HashSet<_> =
            tool.name_words.iter().filter(|it| !is_verb(it)).map(|it| stem(it)).collect();
        let has_own_effect = tool.effect.changes_state() && readers + 1 == cluster.len();
        let mut own_words = vocabulary.iter().filter(|word| users[word.as_ref()] == 1);
        own_words.any(|word| has_own_effect || things.contains(word) || DIRECTIONS.contains(word))
    };
    cluster.iter().zip(&vocabularies).filter(stands_out).count() + 1 >= cluster.len()
}
