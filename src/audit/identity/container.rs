//! Finds the image in a `docker run` line.

use super::{Identity, Origin, Software, Source};
use crate::base::word_list::WordList;

/// Options without a value. Any other takes the next word, unless it holds `=`.
static SWITCHES: WordList = WordList::new(
    "--rm --init --interactive --tty --privileged --read-only --detach --quiet --publish-all \
     --no-healthcheck --sig-proxy --oom-kill-disable",
);

/// `start` is the index of the engine's name.
pub fn identify(words: &[&str], start: usize) -> Option<Identity> {
    let mut at = (start..words.len()).find(|at| words[*at] == "run")? + 1;
    // In `docker compose run notes` and `docker exec app npm run notes`, no image is named.
    if words[start..at].iter().any(|word| ["compose", "exec", "mcp"].contains(word)) {
        return None;
    }
    while let Some(option) = words.get(at).filter(|word| word.starts_with('-')) {
        let letters = option.strip_prefix('-').filter(|letters| !letters.starts_with('-'));
        let takes_no_value = match letters {
            Some(letters) => letters.trim_start_matches(['i', 't', 'd', 'q', 'P']).len() != 1,
            None => option.contains('=') || SWITCHES.contains(option),
        };
        at += if takes_no_value { 1 } else { 2 };
    }
    // After an unknown switch this may be some option's value, which must not be cut into parts.
    let reference = words.get(at).filter(|word| !word.contains('=') && !word.contains("://"))?;
    let (tagged, digest) =
        reference.split_once('@').map_or((*reference, None), |(name, digest)| (name, Some(digest)));
    let tag = tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let name = tag.map_or(tagged, |(name, _)| name).trim_start_matches("docker.io/");
    let version = digest.or(tag.map(|(_, tag)| tag)).map(str::to_owned);
    let image = Software { version, ..Software::new(Source::Image, name, Origin::Fetched(at)) };
    Some(Identity::new(image, &words[at + 1..]))
}
