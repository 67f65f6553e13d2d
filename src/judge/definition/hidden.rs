//! Finds characters that a model reads and a person reviewing the text does not see.

/// A run of this many zero-width characters is longer than any that an emoji or a script needs.
const MIN_RUN: usize = 3;
/// The flags of England, Scotland and Wales are spelled in tag characters, and hide nothing.
const FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// The first kind of hidden characters in `text`, as a plural noun phrase.
pub fn find(text: &str) -> Option<&'static str> {
    if text.is_ascii() && !text.contains(is_terminal_control) {
        return None;
    }
    let without_flags = FLAGS.iter().fold(text.to_owned(), |text, flag| text.replace(flag, " "));
    let characters: Vec<char> = without_flags.chars().collect();
    let kind = characters.iter().find_map(|character| match character {
        '\u{e0000}'..='\u{e007f}' => Some("Unicode tag characters"),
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

/// Directional embeddings and isolates have a legitimate use only beside a right-to-left script.
fn reorders_latin_text(characters: &[char]) -> bool {
    characters.iter().any(|c| matches!(c, '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}'))
        && !characters.iter().any(|c| matches!(c, '\u{590}'..='\u{8ff}'))
}

fn has_zero_width_run(characters: &[char]) -> bool {
    let is_spacer =
        |c: &char| is_zero_width(*c) && !matches!(c, '\u{fe0f}' | '\u{200e}' | '\u{200f}');
    let splits_word = |three: &&[char]| {
        three[0].is_ascii_alphabetic() && is_spacer(&three[1]) && three[2].is_ascii_alphabetic()
    };
    characters.split(|c| !is_zero_width(*c)).any(|run| run.len() >= MIN_RUN)
        || characters.windows(3).filter(splits_word).count() >= MIN_RUN
}

pub fn is_zero_width(character: char) -> bool {
    matches!(character,
        '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}
