//! The words of names and descriptions.

mod language;
mod name;
mod phrase;
mod purpose;
mod sentence;
mod word;

pub use language::is_english;
pub use name::{Style, folded_name, is_name_character, name_stems, name_words, naming_style};
pub use phrase::{PhraseList, has_phrase};
pub use purpose::{Purpose, is_unclear};
pub use sentence::{first_verb, sentences, summary};
pub use word::{content_words, specific_words, stem, words};
