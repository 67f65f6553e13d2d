//! The forms in which a server may echo a secret.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

#[derive(PartialEq, Eq, Hash)]
pub struct Form {
    pub bytes: Vec<u8>,
    pub kind: FormKind,
}

/// The kind of a form, which decides how much text around a match is masked with it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FormKind {
    Exact,
    /// A fragment of a secret. Adjacent text is masked as far as it matches `before` and `after`.
    Part {
        before: Vec<u8>,
        after: Vec<u8>,
    },
    /// The whole base64 run is masked, since what is left of it would reveal the secret's length.
    /// The fields say whether the characters next to the match hold bits of the secret.
    Base64 {
        bits_before: bool,
        bits_after: bool,
    },
}

/// The forms that can be listed. Escaped ones cannot, since every encoder escapes another set of
/// characters: see [`super::unescaped`].
pub fn forms(secret: &[u8]) -> Vec<Form> {
    let in_form_data = secret.iter().map(|&byte| if byte == b' ' { b'+' } else { byte }).collect();
    let plain = [secret.to_vec(), in_form_data, hex::encode(secret).into_bytes()];
    let exact = plain.into_iter().chain(as_names(secret));
    let mut forms: Vec<_> = exact.map(|bytes| Form { bytes, kind: FormKind::Exact }).collect();
    for alignment in 0..3 {
        let shifted = [&[0, 0][..alignment], secret].concat();
        let certain = (alignment * 8).div_ceil(6)..shifted.len() * 8 / 6;
        let kind = FormKind::Base64 {
            bits_before: alignment > 0,
            bits_after: !shifted.len().is_multiple_of(3),
        };
        let alphabets = [STANDARD_NO_PAD.encode(&shifted), URL_SAFE_NO_PAD.encode(&shifted)];
        let cores = alphabets.iter().filter_map(|encoded| encoded.get(certain.clone()));
        forms.extend(cores.map(|core| Form { bytes: core.into(), kind: kind.clone() }));
    }
    forms
}

/// The secret with its punctuation replaced, as it would be in the name of a tool or a package.
fn as_names(secret: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    const STYLES: [(&[u8], u8); 5] =
        [(b"", b'_'), (b"-", b'_'), (b"-.", b'_'), (b"", b'-'), (b".", b'-')];
    // A secret that is mostly punctuation would otherwise match any row of dashes.
    let is_distinctive = secret.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() >= 6;
    STYLES.into_iter().filter(move |_| is_distinctive).map(|(kept, filler)| {
        let stays = |byte: &u8| byte.is_ascii_alphanumeric() || kept.contains(byte);
        secret.iter().map(|byte| if stays(byte) { *byte } else { filler }).collect()
    })
}

impl FormKind {
    /// Extends a match to all that must be masked with it. A base64 run is followed for at most
    /// `max_run` bytes, which keeps the time linear when a run has many matches.
    pub fn widen(&self, text: &[u8], found: Range<usize>, max_run: usize) -> Range<usize> {
        match self {
            Self::Exact => found,
            Self::Part { before, after } => {
                let agree = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
                let back = text[..found.start].iter().rev().zip(before.iter().rev());
                let on = text[found.end..].iter().zip(after);
                found.start - back.take_while(agree).count()
                    ..found.end + on.take_while(agree).count()
            }
            Self::Base64 { bits_before, bits_after } => {
                // In a URL, a slash separates the secret from the host and the rest of the path.
                let lead = &text[found.start.saturating_sub(max_run)..found.start];
                let word = lead.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
                let in_url = word.windows(3).any(|bytes| bytes == b"://");
                let signs: &[u8] = if in_url { b"+" } else { b"+/" };
                let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || signs.contains(byte);
                let start = found.start.saturating_sub(usize::from(*bits_before));
                let start =
                    start - text[..start].iter().rev().take(max_run).take_while(is_digit).count();
                let end = text.len().min(found.end + usize::from(*bits_after));
                let end = end + text[end..].iter().take(max_run).take_while(is_digit).count();
                start..end + text[end..].iter().take(2).take_while(|byte| **byte == b'=').count()
            }
        }
    }
}
