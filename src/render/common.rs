//! Wording that the views of several commands share.

use jiff::Timestamp;

use super::Detail;
use super::doc::{Line, Tone};
use crate::base::prose::{ago, estimate};
use crate::base::redact::{Safe, safe};
use crate::judge::definition::effect::Effect;

pub const ESTIMATES: &str = "Tokens are estimates for each harness's model.";

/// How every short report says where the rest is.
pub fn see_the_rest(detail: Detail) -> Option<Safe> {
    (!detail.is_all()).then(|| "`--verbose` shows the rest.".into())
}

pub fn last_lines(log: &Safe, count: usize) -> Safe {
    Safe::join(log.lines().skip(log.lines().count().saturating_sub(count)), "\n")
}

/// Explains [`token_cell`]'s brackets.
pub const BRACKETS: &str = "(Brackets): sent only on demand.";

/// Whether most of a cost is paid only when the model looks tools up.
pub fn is_deferred(up_front: usize, if_all_loaded: usize) -> bool {
    up_front * 2 < if_all_loaded
}

/// The tokens in every request, or in brackets the full cost of what is deferred.
pub fn token_cell(up_front: usize, if_all_loaded: usize) -> Line {
    match is_deferred(up_front, if_all_loaded) {
        true => safe!("({})", estimate(if_all_loaded)).into(),
        false => estimate(up_front).into(),
    }
}

/// The first sentence of the caption of a table of tokens.
pub fn tokens_caption(remembered_at: Option<Timestamp>, now: Timestamp) -> Safe {
    match remembered_at {
        Some(then) => safe!("Estimated tokens, as launched {}.", ago(then, now)),
        None => "Estimated tokens.".into(),
    }
}

pub fn effect_label(effect: Effect) -> Line {
    let tone = match effect {
        Effect::Read => Tone::Plain,
        Effect::Write => Tone::Warning,
        Effect::Destructive => Tone::Bad,
        Effect::Unknown => Tone::Muted,
    };
    tone.of(effect.label())
}

/// `value` as a share of `most`, at most `width` characters long.
pub fn bar(value: usize, most: usize, width: usize) -> Safe {
    let eighths = (value * width * 8).div_ceil(most.max(1));
    let part = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    Safe::join(std::iter::repeat_n("█", eighths / 8).chain([part]), "")
}
