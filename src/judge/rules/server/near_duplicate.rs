use std::collections::{BTreeSet, HashSet};

use super::Subject;
use crate::base::clusters::Clusters;
use crate::judge::definition::similar::join_similar;
use crate::judge::definition::tool::Tool;
use crate::judge::definition::words::{folded_name, specific_words, summary};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};
use crate::judge::rules::wording::quoted;

pub static RULE: Rule = Rule {
    id: "near-duplicate",
    severity: Severity::Medium,
    needs: Needs::Tools,
    what: "Tools of a server have the same description, or the same name once case, separators \
        and synonyms are folded. The finding is info when one description names another of the \
        tools, or when descriptions of six or more words merely share 60% of them. Each cluster \
        is one finding.",
    why: "A model picks between look-alikes at random.",
    example: r#"[{"name": "search_issues"}, {"name": "findIssues"}]"#,
    fix: "Merge the tools, or say in each description how it differs from the others.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let named = subject.tools.iter().filter(|tool| !tool.name.is_empty());
    let tools: Vec<_> = named.filter(|tool| seen.insert(tool.name)).collect();
    let (mut same, mut similar) = (Clusters::new(tools.len()), Clusters::new(tools.len()));
    let names = tools.iter().map(|tool| folded_name(tool.name));
    same.join_by_key(names.enumerate().filter(|(_, name)| !name.is_empty()));
    let descriptions = tools.iter().map(|tool| tool.description);
    same.join_by_key(descriptions.enumerate().filter(|(_, text)| !text.is_empty()));
    let summaries: Vec<String> = tools.iter().map(|tool| compared_words(tool)).collect();
    join_similar(&Vec::from_iter(summaries.iter().map(String::as_str)), &mut similar);

    let same = same.with_several();
    let reported: HashSet<&usize> = same.iter().flatten().collect();
    let mut similar = similar.with_several();
    similar.retain(|cluster| !cluster.iter().all(|index| reported.contains(index)));
    let members = |cluster: &Vec<usize>| Vec::from_iter(cluster.iter().map(|index| tools[*index]));
    let (aliases, others): (Vec<_>, Vec<_>) =
        same.iter().map(members).partition(|it| are_aliases(it));
    let of_same = others.iter().filter_map(|cluster| of_same(cluster));
    let of_similar = similar.iter().filter_map(|cluster| {
        finding(&members(cluster), "nearly the same description", Severity::Info)
    });
    of_aliases(&aliases).into_iter().chain(of_same).chain(of_similar).collect()
}

/// Stock words and sections such as "Args:" are alike whatever the tools do.
fn compared_words(tool: &Tool) -> String {
    Vec::from_iter(BTreeSet::from_iter(specific_words(summary(tool.description)))).join(" ")
}

fn are_aliases(cluster: &[&Tool]) -> bool {
    let is_same = |pair: &[&Tool]| {
        let (a, b) = (pair[0], pair[1]);
        a.description == b.description
            && a.schema.root == b.schema.root
            && (a.name.contains(b.name) || b.name.contains(a.name))
    };
    cluster.windows(2).all(is_same)
}

/// A server that lists tools twice does so for one reason, so this is one finding.
fn of_aliases(clusters: &[Vec<&Tool>]) -> Option<Finding> {
    let names = quoted(clusters.iter().map(|cluster| cluster[0].name))?;
    let message = format!("The list has {names} again under a second name, so users pay twice");
    Some(RULE.finding(message, "List each tool once").rests_on(&[Basis::OneList]))
}

fn of_same(cluster: &[&Tool]) -> Option<Finding> {
    let [first, second, ..] = cluster else { return None };
    if folded_name(first.name) != folded_name(second.name) {
        return finding(cluster, "the same description", Severity::Medium);
    }
    let is_explained =
        first.description.contains(second.name) || second.description.contains(first.name);
    let severity = if is_explained { Severity::Info } else { Severity::Medium };
    finding(cluster, "names that mean the same", severity)
}

fn finding(cluster: &[&Tool], shared: &str, severity: Severity) -> Option<Finding> {
    let names = quoted(cluster.iter().map(|tool| tool.name))?;
    let message = format!("{names} have {shared}, so a model may pick the wrong one");
    let fix = "Merge them, or say in each description how it differs from the others";
    let finding = RULE.finding(message, fix).severity(severity).tool(cluster[0].name);
    Some(finding.rests_on(&[Basis::OneList, Basis::Description]))
}
