use super::subject::Subject;
use crate::base::word_list::WordList;
use crate::judge::definition::words::{name_words, stem};
use crate::judge::rule::{Basis, Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "list-without-limit",
    severity: Severity::Info,
    needs: Needs::Tools,
    what: "A tool that lists or searches has parameters, but none for a limit, a page or a \
        cursor.",
    why: "One broad call can fill the model's context.",
    example: r#"{"name": "search_orders", "inputSchema": {"properties": {"query": {}}}}"#,
    fix: "Add a limit with a small default, and a cursor for the rest.",
};

static LISTING: WordList = WordList::new("list search");
static BOUNDS: WordList = WordList::new(
    "limit max maximum cursor offset top count skip take size num pagination paging continuation \
     pagesize perpage maxresults topk",
);
static WHOLE_NAME_BOUNDS: WordList = WordList::new("k n first last after results");

pub fn check(subject: &Subject) -> Option<Finding> {
    let tool = subject.tool;
    let lists = (LISTING.contains_any(&tool.name_words) || finds_many(&tool.name_words))
        && !tool.effect.changes_state()
        && !is_about_a_list(&tool.name_words);
    let is_bounded =
        || tool.parameters.iter().any(|parameter| is_bound(&name_words(parameter.name)));
    (lists && !tool.parameters.is_empty() && !is_bounded()).then(|| {
        let message = "The tool lists or searches with no limit, page or cursor, so one call can fill the context";
        RULE.finding(message, "Add a `limit` with a small default, and a cursor for the rest")
            .pointer("/inputSchema/properties")
            .rests_on(&[Basis::Description, Basis::Schema])
    })
}

/// `find_issues` finds many things, but `find_user` and `find_user_by_address` find one.
fn finds_many(name: &[String]) -> bool {
    matches!(name, [.., verb, object] if verb == "find" && stem(object) != *object)
}

/// In `get_list_owner` and `get_search_status`, the word is a noun.
fn is_about_a_list(name: &[String]) -> bool {
    let before_last = &name[..name.len().saturating_sub(1)];
    before_last.iter().skip_while(|word| *word != "get").any(|word| LISTING.contains(word))
}

fn is_bound(name: &[String]) -> bool {
    let has = |wanted: &str| name.iter().any(|word| word == wanted);
    BOUNDS.contains_any(name)
        || has("page") && !has("id")
        || has("next") && has("token")
        || name.first().is_some_and(|word| word == "n")
        || matches!(name, [word] if WHOLE_NAME_BOUNDS.contains(word))
}
