//! Finds many patterns at once, in any ASCII case.
//!
//! Building the automaton is the dearest step of a run without a launch, whose few texts seldom
//! hold a secret. So it waits until a text holds the start of a pattern, or much has been searched.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match};
use foldhash::HashSet;

const MAX_START_BYTES: usize = 6;
const MAX_BYTES_WITHOUT: usize = 256 << 10;

pub struct Automaton {
    patterns: Vec<Vec<u8>>,
    /// The first `start_bytes` of each pattern.
    starts: HashSet<u64>,
    start_bytes: usize,
    searched: AtomicUsize,
    built: OnceLock<Option<AhoCorasick>>,
}

impl Automaton {
    pub fn new(patterns: Vec<Vec<u8>>) -> Self {
        let start_bytes = patterns.iter().map(Vec::len).min().unwrap_or(0).min(MAX_START_BYTES);
        let starts = patterns.iter().map(|it| packed(&it[..start_bytes])).collect();
        Self {
            patterns,
            starts,
            start_bytes,
            searched: AtomicUsize::new(0),
            built: OnceLock::new(),
        }
    }

    /// Every match, overlapping ones too. `None` if the automaton could not be built.
    pub fn find<'a>(&'a self, text: &'a [u8]) -> Option<impl Iterator<Item = Match> + 'a> {
        let automaton = if self.is_needed(text) { Some(self.build()?) } else { None };
        Some(automaton.into_iter().flat_map(move |it| it.find_overlapping_iter(text)))
    }

    fn is_needed(&self, text: &[u8]) -> bool {
        self.built.get().is_some()
            || self.start_bytes == 0
            || self.searched.fetch_add(text.len(), Ordering::Relaxed) + text.len()
                > MAX_BYTES_WITHOUT
            || text.windows(self.start_bytes).any(|it| self.starts.contains(&packed(it)))
    }

    fn build(&self) -> Option<&AhoCorasick> {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        self.built.get_or_init(|| builder.build(&self.patterns).ok()).as_ref()
    }
}

fn packed(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |packed, byte| packed << 8 | u64::from(byte.to_ascii_lowercase()))
}
