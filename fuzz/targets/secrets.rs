//! Secrets in URLs and arguments, the mask, and a server's identity.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use subject::identity::Identity;
use subject::redact::{Excerpt, Mask, Safe, is_invisible};

/// Makes sure that what is learnt is a secret by any measure.
const CORE: &str = "q7Zk2Vx9Lw4T";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let fields = subject::fields(input);
    let words: Vec<&str> = fields.iter().map(String::as_str).collect();
    _ = Identity::of_url(words[0]);
    if let Some(identity) = Identity::of_command(&words) {
        for (_, software) in identity.software() {
            assert!(software.fetched_by().is_none_or(|word| word < words.len()));
            _ = software.is_pinned();
        }
    }
    any_text_is_shown_as_text(&words);
    if let [before, secret, after] = words[..] {
        no_form_comes_through(before, &format!("{CORE}{secret}{CORE}"), after);
    }
});

fn any_text_is_shown_as_text(words: &[&str]) {
    let mut mask = Mask::default();
    mask.learn_command_line(words);
    mask.learn_named(words[0], words[words.len() - 1]);
    let text = words.join(" ");
    let (cut_before, cut_after) = (text.len() % 2 == 0, text.len() % 3 == 0);
    let shown = [
        mask.line(&text),
        mask.command_line(words),
        mask.excerpt(&Excerpt { text, cut_before, cut_after }),
    ];
    let hides = |c: char| is_invisible(c) && !"\n\t".contains(c);
    assert!(!shown.iter().map(Safe::as_str).any(|text| text.contains(hides)));
}

fn no_form_comes_through(before: &str, secret: &str, after: &str) {
    let mut mask = Mask::default();
    mask.learn_named("API_TOKEN", secret);
    let whole = format!("{before}{secret}{after}");
    let around = format!("{before} {after}");
    let encoders: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| serde_json::Value::from(text).to_string(),
        |text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string(),
        |text| hex::encode(text),
    ];
    for encode in encoders {
        let core = encode(CORE).replace('"', "");
        // The fuzzer learns to write the core, or to finish it with the secret's first characters.
        if encode(&whole).matches(&core).count() == 2 && !encode(&around).contains(&core) {
            assert!(!mask.line(&encode(&whole)).as_str().contains(&core));
        }
    }
    let encoded = STANDARD.encode(&whole);
    assert_ne!(mask.line(&encoded).as_str(), encoded);
}
