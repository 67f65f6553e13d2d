//! Tells English from other languages, for the rules that read it.

use super::word::{STOP_WORDS, words};
use crate::base::word_list::WordList;

/// Common words of other languages in the Latin script that are rare in English.
static FOREIGN: WordList = WordList::new(
    "der die das den dem des ein eine einen einer eines und oder nicht mit von für auf aus zu zum \
     zur ist wird werden gibt zurück nach alle wenn im \
     le la les un une du de et ou pour dans avec sur est sont par qui que ce cette au aux \
     el los las una del para por con en es su sus se al devuelve obtiene \
     um uma da dos em na não ao seu sua retorna \
     il lo gli di della delle dei che nel nella sono restituisce \
     het een van voor naar niet op och att som för till på og av til \
     się jest nie dla oraz na ze pro ve bir için ile bu yang dan untuk dari dengan của và các cho",
);

/// True unless `text` shows another language: a terse "List users" has no grammar to go by.
pub fn is_english(text: &str) -> bool {
    let (mut english, mut foreign, mut accented, mut total) = (0, 0, 0, 0);
    for word in words(text) {
        total += 1;
        english += usize::from(word.len() > 1 && STOP_WORDS.contains(&word));
        foreign += usize::from(FOREIGN.contains(&word));
        accented += usize::from(!word.is_ascii());
    }
    let signs = foreign + accented;
    let foreign_grammar = signs > english && (signs > 1 || total < 6) && signs * 8 >= total;
    !foreign_grammar && !is_other_script(text)
}

fn is_other_script(text: &str) -> bool {
    let letters = || text.chars().filter(|character| character.is_alphabetic());
    // A low share of letters outside the Latin script is enough, since such text is full of Latin
    // product names and its own words are short.
    !text.is_ascii()
        && letters().filter(|letter| *letter > '\u{24f}').count() * 4 > letters().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_english_from_other_languages() {
        for text in ["", "List users", "Finds a café in Los Angeles by the name of its owner."] {
            assert!(is_english(text), "{text}");
        }
        for text in [
            "Liefert den aktuellen Kurs einer Aktie.",
            "Devuelve el precio de una acción.",
            "Renvoie la liste des factures.",
            "获取 GitHub 仓库的信息",
            "Возвращает список задач",
        ] {
            assert!(!is_english(text), "{text}");
        }
    }
}
