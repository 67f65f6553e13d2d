//! The options of an entry's `docker run`.

use harnesses::model::written::Setting;

use super::Evidence;
use crate::audit::identity::{Identity, Source};

pub struct ContainerRun<'a> {
    /// The words between `run` and the image, and the image.
    pub options: Vec<&'a Setting>,
}

impl<'a> ContainerRun<'a> {
    /// `None` also if the command stands inside a script, where no word has a place of its own.
    pub fn of(evidence: &Evidence<'a>) -> Option<Self> {
        let words = evidence.written_words();
        let run = words.iter().position(|word| word.text() == "run")?;
        let identity = Identity::of_command(&evidence.entry.written.words())?;
        let image =
            identity.server.fetched_by().filter(|_| identity.server.source == Source::Image)?;
        Some(Self { options: words.get(run + 1..=image)?.to_vec() })
    }

    /// The word that switches an option on, by its long name or among single letters.
    pub fn switch(&self, long: &str, letter: char) -> Option<&'a Setting> {
        self.options.iter().copied().find(|word| {
            let text = word.text().trim_end_matches("=true");
            let letters = text
                .strip_prefix('-')
                .filter(|letters| letters.chars().all(|c| "itdqPe".contains(c)));
            text == long || letters.is_some_and(|letters| letters.contains(letter))
        })
    }

    /// Whether the container may get this variable.
    pub fn forwards(&self, name: &str) -> bool {
        self.options
            .iter()
            .any(|word| word.text().contains(name) || word.text().starts_with("--env-file"))
    }

    /// The variables that `-e NAME` takes from the environment of the engine's client.
    pub fn inherited(&self) -> impl Iterator<Item = &'a str> {
        let pairs =
            self.options.windows(2).filter(|pair| ["-e", "--env"].contains(&pair[0].text()));
        pairs.map(|pair| pair[1].text()).filter(|name| !name.contains('='))
    }
}
