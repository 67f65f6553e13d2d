//! The part that is kept of a server's log or error.

/// Unmasked text, far longer than what is shown. A secret that is cut in two can no longer be
/// recognised, so the mask drops the text near each cut.
#[derive(Clone, Default)]
pub struct Excerpt {
    pub text: String,
    pub cut_before: bool,
    pub cut_after: bool,
}

impl Excerpt {
    pub const MAX_BYTES: usize = 32 << 10;

    pub fn start_of(bytes: &[u8]) -> Self {
        let kept = &bytes[..bytes.len().min(Self::MAX_BYTES)];
        let text = String::from_utf8_lossy(kept).into_owned();
        Self { text, cut_before: false, cut_after: kept.len() < bytes.len() }
    }

    pub fn end_of(bytes: &[u8]) -> Self {
        let kept = &bytes[bytes.len().saturating_sub(Self::MAX_BYTES)..];
        let text = String::from_utf8_lossy(kept).into_owned();
        Self { text, cut_before: kept.len() < bytes.len(), cut_after: false }
    }
}
