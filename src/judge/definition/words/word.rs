//! Splits text into words, and keeps those that carry meaning.

use std::borrow::Cow;

use crate::base::word_list::WordList;

/// English words that hold a sentence together and say nothing about its subject.
pub(super) static STOP_WORDS: WordList = WordList::new(
    "a about after all also an and any are as at be been before being between both but by can \
     could did do does each either for from had has have how if in into is it its may might must \
     no not of on one only onto or other our over per shall should so some such than that the \
     their them then there these they this those through to under up upon us via was we were what \
     when where whether which while who whose will with within without would you your",
);

/// Words that could stand in the description of any tool or parameter.
static STOCK_WORDS: WordList = WordList::new(
    "tool function method endpoint api mcp use used using allow let enable help helper utility \
     given specified specific provided certain various thing stuff something data information info \
     get perform operation action simple simply just please return returned result output response \
     needed need necessary appropriate relevant required optional value example eg parameter \
     argument input field call useful want wanted desired requested corresponding",
);

/// The runs of letters and digits in `text`, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let runs = text.split(|character: char| !character.is_alphanumeric());
    runs.filter(|run| !run.is_empty()).map(lower_case)
}

/// The words that carry meaning, each in its [`stem`] form. They may repeat.
pub fn content_words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let meaningful = words(text).filter(|word| word.len() > 1 && !STOP_WORDS.contains(word));
    meaningful.map(|word| match word {
        Cow::Borrowed(word) => stem(word),
        Cow::Owned(word) => stem(&word).into_owned().into(),
    })
}

/// The [`content_words`] that are no stock words.
pub fn specific_words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    content_words(text).filter(|word| !STOCK_WORDS.contains(word))
}

/// A lower-case word without the `s` of a plural or of a verb: `queries` is `query`.
pub fn stem(word: &str) -> Cow<'_, str> {
    let Some(bare) = word.strip_suffix('s').filter(|bare| bare.len() > 1) else {
        return word.into();
    };
    if bare.ends_with(['s', 'u']) || bare.ends_with("si") {
        return word.into();
    }
    if let Some(root) = bare.strip_suffix("ie").filter(|root| root.len() > 1) {
        return format!("{root}y").into();
    }
    let ends_in_sibilant =
        |root: &&str| ["ss", "sh", "ch", "x"].iter().any(|end| root.ends_with(end));
    bare.strip_suffix('e')
        .filter(ends_in_sibilant)
        .filter(|root| *root != "cach")
        .unwrap_or(bare)
        .into()
}

fn lower_case(word: &str) -> Cow<'_, str> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_plain || !word.contains(char::is_uppercase) {
        word.into()
    } else {
        word.to_lowercase().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_words_drop_grammar_and_endings() {
        let found: Vec<_> = content_words("Searches the user's queries, by status.").collect();
        assert_eq!(found, ["search", "user", "query", "status"]);
    }
}
