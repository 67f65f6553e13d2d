//! Several arguments stand in one string, or one keeps the quotes that a shell would remove.

use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::base::shell::{is_script_flag, is_shell, program_name};

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    evidence.failed()?.error_line.as_ref()?;
    let (words, key) = (evidence.written_words(), evidence.arguments_key());
    let has_script = words.iter().any(|word| {
        is_shell(&program_name(word.text()))
            || is_script_flag(word.text()) && word.text().len() == 2
    });
    words.iter().skip(1).filter(|_| !has_script).find_map(|word| {
        let text = word.text();
        let first = text.split_once(' ').map(|(first, _)| first);
        let (message, fix) =
            if first.is_some_and(|flag| flag.starts_with('-') && !flag.contains('=')) {
                (
                    "one of its arguments holds several, and no shell splits it",
                    format!("Make each word an item of `{key}`"),
                )
            } else if ['"', '\'']
                .iter()
                .any(|quote| text.len() > 2 && text.starts_with(*quote) && text.ends_with(*quote))
            {
                (
                    "one of its arguments has quotes of its own, which no shell removes",
                    "Remove the inner quotes".to_owned(),
                )
            } else {
                return None;
            };
        Some(Diagnosis::fails(message, fix).at(&word.at))
    })
}
