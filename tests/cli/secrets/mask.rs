//! The mask by itself, on more secrets, forms and cuts than runs of the binary could try.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use serde_json::json;
use toolscore::base::redact::{Excerpt, Mask, REDACTED};

use super::forms::{Detector, echoes};
use super::seeded;
use crate::support::token;

fn knowing(secret: &str) -> Mask {
    let mut mask = Mask::default();
    mask.learn_named("API_KEY", secret);
    mask
}

/// Tokens, keys in base64, UUIDs and passwords.
fn secret() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-zA-Z0-9]{20,300}",
        any::<[u8; 30]>().prop_map(|bytes| STANDARD.encode(bytes)),
        "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        "[a-z][0-9][A-Z][ -~é€😀]{6,20}[a-z]",
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_form_of_every_secret_gives_the_same_text(secret in secret()) {
        let mask = knowing(&secret);
        for form in echoes(&secret) {
            let shown = mask.line(&format!("got ({form}) here")).to_string();
            let bare = shown.replace(['"', '\\'], "").replace("%22", "");
            prop_assert_eq!(bare, "got ([redacted]) here", "{}", form);
        }
    }

    #[test]
    fn a_cut_leaves_no_part_of_a_secret(secret in secret(), form in 0..12_usize, cut in 0.0..1.0) {
        let form = &echoes(&secret)[form];
        let (start, end) = form.split_at(form.floor_char_boundary((cut * form.len() as f64) as usize));
        let (mask, filler) = (knowing(&secret), "word ".repeat(500));
        let mut detector = Detector::default();
        detector.add("it", &secret);
        for excerpt in [
            Excerpt { text: format!("{filler}{start}"), cut_before: false, cut_after: true },
            Excerpt { text: format!("{end}{filler}"), cut_before: true, cut_after: false },
        ] {
            let shown = mask.excerpt(&excerpt);
            prop_assert!(shown.as_str().contains("word"));
            prop_assert_eq!(detector.find(shown.as_str()), None);
        }
    }

    #[test]
    fn a_token_that_a_logger_wraps_or_colours_is_masked_whole(
        secret in "[a-zA-Z0-9]{20,60}",
        at in 1..19_usize,
        between in prop::sample::select(&["\n", "\r\n    ", "\x1b[0m\x1b[1;31m"][..]),
    ) {
        let mask = knowing(&secret);
        for form in [secret.clone(), STANDARD.encode(&secret), hex::encode(&secret)] {
            let text = format!("a {}{between}{}\nb", &form[..at], &form[at..]);
            prop_assert_eq!(mask.apply(&text), "a [redacted]\nb");
        }
    }

    #[test]
    fn a_secret_in_an_argument_is_hidden_by_its_place(secret in "[a-z][a-zA-Z0-9!*+_.-]{0,20}") {
        let lines = [
            "--password SECRET",
            "--api-key=SECRET",
            "-e DB_PASSWORD=SECRET",
            "-u me:SECRET",
            "redis://:SECRET@cache.example:6379/0",
            "https://notes.example/mcp?a=1&access_token=SECRET&b=2",
            "--dsn app:SECRET@tcp(db.example:3306)/shop",
            "Server=db;Pwd=SECRET;Pool=5",
            "{\"apiKey\":\"SECRET\"}",
        ];
        for line in lines {
            let filled = line.replace("SECRET", &secret);
            let shown = Mask::default().command_line(&filled.split(' ').collect::<Vec<_>>());
            prop_assert_eq!(shown.as_str(), line.replace("SECRET", REDACTED));
        }
    }

    #[test]
    fn json_keeps_its_shape(secret in secret()) {
        let shown = knowing(&secret).json(json!({&secret: [secret, 1, null], "b": {"c": secret}}));
        prop_assert_eq!(shown.value(), &json!({REDACTED: [REDACTED, 1, null], "b": {"c": REDACTED}}));
    }

    #[test]
    fn harmless_values_are_left_alone(
        value in prop_oneof![
            "true|false|[0-9]{1,12}|[0-9]{1,2}(\\.[0-9]{1,3}){2}",
            "(/[bdlmnrst][aeiou][a-z]{1,3})(/[a-zA-Z0-9_.-]{1,30}){0,4}",
            "([bdlmnrst][aeiou]){2,5}([ ,_-]([bdlmnrst][aeiou]){2,5}){0,3}",
        ],
        name in "NODE_ENV|MODE|ROOT|LOG_LEVEL|Accept|SORT_KEY|TOKEN_FILE|MAX_TOKENS",
    ) {
        let mut mask = Mask::default();
        mask.learn_named(&name, &value);
        prop_assert_eq!(mask.apply(&value), value.as_str());
    }
}

#[test]
fn a_part_of_a_token_and_a_password_made_into_a_name_are_masked() {
    let secret = token::opaque("part");
    let mask = knowing(&secret);
    for part in [&secret[..8], &secret[..15], &secret[5..19], &secret[16..]] {
        assert_eq!(mask.apply(&format!("key {part}... refused")), "key [redacted]... refused");
    }
    let mask = knowing("Tr0ub&dor/3-x");
    assert_eq!(mask.apply("get_Tr0ub_dor_3-x tr0ub-dor-3-x"), "get_[redacted] [redacted]");
}

#[test]
fn a_secret_that_looks_like_a_path_or_a_placeholder_is_one_all_the_same() {
    for secret in [format!("/a/{}", token::opaque("slash")), "$X7K9Q2ZP4M".to_owned()] {
        assert_eq!(knowing(&secret).apply(&secret), REDACTED);
        assert_eq!(Mask::default().command_line(&["--key", &secret]).as_str(), "--key [redacted]");
    }
}

/// Found by fuzzing.
#[test]
fn a_secret_with_an_ellipsis_in_it_is_no_stand_in() {
    for filler in ["…", "...", "****"] {
        let secret = format!("q7Zk2Vx9Lw4T{filler}q7Zk2Vx9Lw4T");
        assert_eq!(knowing(&secret).apply(&secret), REDACTED);
    }
}

#[test]
fn past_its_capacity_the_mask_hides_all_but_plain_words() {
    let secrets: Vec<String> =
        (0..40).map(|it| token::from_pieces(&[], &it.to_string(), 70_000)).collect();
    let mut mask = knowing("correct horse");
    secrets.iter().for_each(|secret| mask.learn(secret));
    let text = format!("Reads {} and correct horse", &secrets[7][69_000..69_030]);
    assert_eq!(mask.apply(&text), "Reads [redacted] and [redacted]");
}
