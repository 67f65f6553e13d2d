//! How a harness starts servers, and the words in which an entry says so. A diagnosis gives its
//! fix in these words.

use std::time::Duration;

use super::entry::Entry;

#[derive(Clone, Copy)]
pub struct Launching {
    /// How long a server may take to start unless a setting says otherwise. `None` if not known.
    pub usual_limit: Option<Duration>,
    pub limit_setting: Option<LimitSetting>,
    /// The key of an entry's variables.
    pub env_key: &'static str,
    /// What an entry for Streamable HTTP holds. `None` if the harness's file takes no URL.
    pub http_entry: Option<&'static str>,
    /// The same for the old HTTP+SSE transport.
    pub sse_entry: Option<&'static str>,
    /// Whether it has the `PATH` of the user's shell. An app that starts from the desktop may not.
    pub has_shell_path: bool,
}

/// The setting that limits a server's start.
#[derive(Clone, Copy)]
pub struct LimitSetting {
    pub name: &'static str,
    pub unit: TimeUnit,
    /// It is a variable of the harness's own process, and no key of an entry.
    pub is_variable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds,
    Milliseconds,
}

impl Launching {
    /// A harness that tells a URL's transport by trying, and whose limit is not known.
    pub const USUAL: Self = Self {
        usual_limit: None,
        limit_setting: None,
        env_key: "env",
        http_entry: Some("`url`"),
        sse_entry: Some("`url`"),
        has_shell_path: true,
    };

    /// A harness in which `type` names the transport.
    pub const TYPED: Self = Self {
        http_entry: Some(r#"`"type": "http"` and `url`"#),
        sse_entry: Some(r#"`"type": "sse"` and `url`"#),
        ..Self::USUAL
    };

    /// How long the entry's server may take to start, if that is known.
    pub fn limit_for(&self, entry: &Entry) -> Option<Duration> {
        entry.launch.as_ref()?.as_ref().ok()?.timeout.or(self.usual_limit)
    }
}

impl LimitSetting {
    pub const fn key(name: &'static str, unit: TimeUnit) -> Option<Self> {
        Some(Self { name, unit, is_variable: false })
    }
}

impl TimeUnit {
    pub fn count(self, time: Duration) -> u128 {
        match self {
            Self::Seconds => time.as_secs().into(),
            Self::Milliseconds => time.as_millis(),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Milliseconds => "milliseconds",
        }
    }
}
