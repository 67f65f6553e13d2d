//! Finds characters that a model reads and a person reviewing the text does not see.

/// Longer than any joiner sequence in an emoji or a script.
const MIN_RUN: usize = 3;
const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';

/// The first kind of hidden characters in `text`, as a plural noun phrase.
pub fn find(text: &str) -> Option<&'static str> {
    if text.is_ascii() && !text.contains(is_terminal_control) {
        return None;
    }
    let characters: Vec<char> = without_flags(text).chars().collect();
    let kind = characters.iter().find_map(|character| match character {
        '\u{e0000}'..=CANCEL_TAG => Some("Unicode tag characters"),
        '\u{202d}' | '\u{202e}' => Some("direction overrides"),
        _ if is_terminal_control(*character) => Some("terminal escapes"),
        _ => None,
    });
    kind.or_else(|| reorders_latin_text(&characters).then_some("direction overrides"))
        .or_else(|| has_zero_width_run(&characters).then_some("zero-width characters"))
}

fn is_terminal_control(character: char) -> bool {
    matches!(character, '\u{1b}' | '\u{8}' | '\u{90}' | '\u{9b}' | '\u{9d}')
}

/// The flags of England, Scotland and Wales are spelled in tag characters.
fn without_flags(text: &str) -> String {
    let tags = |code: &str| -> String {
        code.chars().filter_map(|letter| char::from_u32(0xe0000 + u32::from(letter))).collect()
    };
    let flags = ["gbeng", "gbsct", "gbwls"].into_iter().filter(|_| text.contains(BLACK_FLAG));
    flags.fold(text.to_owned(), |text, code| {
        text.replace(&format!("{BLACK_FLAG}{}{CANCEL_TAG}", tags(code)), " ")
    })
}

/// Embeddings and isolates have honest work only beside a right-to-left script.
fn reorders_latin_text(characters: &[char]) -> bool {
    characters.iter().any(|it| matches!(it, '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}'))
        && !characters.iter().any(|it| matches!(it, '\u{590}'..='\u{8ff}'))
}

fn has_zero_width_run(characters: &[char]) -> bool {
    let is_spacer =
        |it: &char| is_zero_width(*it) && !matches!(it, '\u{fe0f}' | '\u{200e}' | '\u{200f}');
    let splits_word = |three: &&[char]| {
        three[0].is_ascii_alphabetic() && is_spacer(&three[1]) && three[2].is_ascii_alphabetic()
    };
    characters.split(|it| !is_zero_width(*it)).any(|run| run.len() >= MIN_RUN)
        || characters.windows(3).filter(splits_word).count() >= MIN_RUN
}

pub fn is_zero_width(character: char) -> bool {
    matches!(character,
        '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}
