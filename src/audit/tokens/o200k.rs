//! Counts tokens by o200k_base. The vocabulary is loaded on first use.

use std::cell::RefCell;
use std::sync::LazyLock;

use foldhash::HashMap;
use tiktoken_rs::{CoreBPE, o200k_base_singleton};

use crate::base::debug;

/// The tokenizer is quadratic in the length of a run, and fails on very long ones.
const MAX_RUN_BYTES: usize = 1024;
const MAX_CACHED: usize = 1 << 17;

static ENCODING: LazyLock<&CoreBPE> = LazyLock::new(|| {
    debug::log(|| "loading the tokenizer".into());
    o200k_base_singleton()
});

thread_local! {
    static CACHE: RefCell<HashMap<String, usize>> = RefCell::default();
}

/// Loads the vocabulary on another thread, while servers start.
pub fn warm_up() {
    _ = std::thread::Builder::new().spawn(|| LazyLock::force(&ENCODING));
}

pub fn count(text: &str) -> usize {
    CACHE.with_borrow_mut(|cache| {
        let count_piece = |piece: &str| {
            if let Some(tokens) = cache.get(piece) {
                return *tokens;
            }
            let tokens = ENCODING.encode_ordinary(piece).len();
            if cache.len() < MAX_CACHED {
                cache.insert(piece.to_owned(), tokens);
            }
            tokens
        };
        pieces(text).map(count_piece).sum()
    })
}

/// Splits the text after each word. No token spans such a boundary, so the sum is exact, and words
/// repeat so often that most pieces are found in the cache.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    let ends_word = |pair: &[u8]| {
        pair[0].is_ascii_alphabetic()
            && pair[1].is_ascii()
            && !pair[1].is_ascii_alphabetic()
            && pair[1] != b'\''
    };
    std::iter::from_fn(move || {
        let limit = text.floor_char_boundary(MAX_RUN_BYTES);
        let end =
            text.as_bytes()[..limit].windows(2).position(ends_word).map_or(limit, |at| at + 1);
        let piece;
        (piece, text) = text.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn counting_by_pieces_equals_counting_whole(text in r#"([a-zA-Z]{1,8}|'s|'LL|[0-9]{1,5}|[ \n\r\t]{1,3}|[-_/":{},.']{1,3}|é|\x{301}|語){0,40}"#) {
            prop_assert_eq!(count(&text), o200k_base_singleton().encode_ordinary(&text).len());
        }
    }

    #[test]
    fn a_million_spaces_are_counted() {
        assert!(count(&(" ".repeat(1_000_000) + "a")) > 1000);
    }
}
