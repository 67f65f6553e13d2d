//! When code mode and the tool search are switched on.

use crate::document::{Diagnostic, Location, Node};
use crate::supported::pi::settings::Settings;

/// What the settings say of the two lookups.
pub struct Lookups {
    pub(super) code_mode: Switch,
    pub(super) tool_search: Switch,
    /// Whether code mode, while it is on, takes over the direct tools too.
    pub(super) only_code_mode: bool,
    /// Whether Pi's own `read` and `bash` are on. Code mode makes their descriptions longer.
    pub(super) has_read: bool,
    pub(super) has_bash: bool,
    /// Where `autoEnableCodemode` is false.
    not_enabled_at: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    Off,
    /// On if a server asks for it.
    Automatic,
    /// On even without servers, so that its cost is not theirs.
    On,
}

/// The lookups that are on in a session.
pub struct Active<'l> {
    pub settings: &'l Lookups,
    pub code_mode: bool,
    pub tool_search: bool,
}

impl Lookups {
    pub fn new(settings: &Settings, auto_enable: Option<&Node>) -> Self {
        let not_enabled = auto_enable.filter(|switch| switch.as_bool() == Some(false));
        let switch = |extension, tool, is_automatic| {
            if !settings.has_extension(extension) {
                Switch::Off
            } else if settings.starts_with_tool(tool) {
                Switch::On
            } else if is_automatic {
                Switch::Automatic
            } else {
                Switch::Off
            }
        };
        Self {
            code_mode: switch("builtin:codemode", "codemode", not_enabled.is_none()),
            tool_search: switch("builtin:tool-search", "tool_search", true),
            only_code_mode: settings.find(&["codemode", "mode"]).and_then(Node::as_str)
                == Some("only"),
            has_read: settings.starts_with_tool("read"),
            has_bash: settings.starts_with_tool("bash"),
            not_enabled_at: not_enabled.map(|switch| switch.at.clone()),
        }
    }

    /// The exposure with which a tool is not sent in full but stays within reach. Code mode comes
    /// first, since the tool search cannot load every tool.
    pub fn indirect_exposure(&self) -> Option<&'static str> {
        let choices = [(self.code_mode, "codemode"), (self.tool_search, "deferred")];
        choices.into_iter().find(|(switch, _)| *switch != Switch::Off).map(|(_, word)| word)
    }

    pub(super) fn activate(&self, wants_code_mode: bool, wants_tool_search: bool) -> Active<'_> {
        let is_on = |switch, wanted| switch == Switch::On || switch == Switch::Automatic && wanted;
        Active {
            settings: self,
            code_mode: is_on(self.code_mode, wants_code_mode),
            tool_search: is_on(self.tool_search, wants_tool_search),
        }
    }
}

impl Active<'_> {
    /// Whether direct tools are declared in the system prompt instead of being sent as tools.
    pub fn declares_all(&self) -> bool {
        self.code_mode && self.settings.only_code_mode
    }

    pub fn why_unreachable(&self) -> Diagnostic {
        let reason =
            Diagnostic::explanation("neither code mode nor the tool search is on to reach it");
        match &self.settings.not_enabled_at {
            Some(at) => reason.at(at).fix("Remove `autoEnableCodemode`"),
            None => reason
                .fix("Switch their extensions on in `pi config`, or set `exposure` to `direct`"),
        }
    }
}
