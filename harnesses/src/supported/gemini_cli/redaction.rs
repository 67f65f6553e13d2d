//! The variables that Gemini CLI keeps from servers, whatever its redaction setting says.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::settings::Settings;
use crate::host::Env;

const ALWAYS_KEPT: &str = "PATH HOME LANG SHELL TMPDIR USER LOGNAME TERM COLORTERM \
    COMSPEC PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP TMP USERPROFILE WINDIR \
    ADDITIONAL_CONTEXT AVAILABLE_LABELS BRANCH_NAME DESCRIPTION EVENT_NAME GITHUB_ENV \
    IS_PULL_REQUEST ISSUE_BODY ISSUE_NUMBER ISSUE_TITLE ISSUES_TO_TRIAGE PULL_REQUEST_NUMBER \
    REPOSITORY TITLE TRIGGERING_ACTOR";

const ALWAYS_REMOVED: &str = "AWS_DEFAULT_REGION AZURE_CLIENT_ID AZURE_TENANT_ID CLIENT_ID \
    CONNECTION_STRING DATABASE_URL DB_URI FIREBASE_PROJECT_ID GOOGLE_CLOUD_ACCOUNT \
    GOOGLE_CLOUD_PROJECT SLACK_WEBHOOK_URL TWILIO_ACCOUNT_SID";

const SECRET_WORDS: &str = "AUTH CERT CREDENTIAL CREDS KEY PASSWD PASSWORD PRIVATE SECRET TOKEN";

/// The well-known forms of keys, certificates and web tokens, in capitals.
const SECRET_PATTERNS: [&str; 7] = [
    r"(GH[POUSR]|GITHUB_PAT)_\w{36}",
    r"AIZASY[\w\\-]{33}",
    r"AKIA[A-Z0-9]{16}",
    r"[SR]K_(LIVE|TEST)_[A-Z0-9]{24}",
    r"XOX[ABPR]-[A-Z0-9-]",
    r"-----BEGIN (CERTIFICATE|(RSA|OPENSSH|EC|PGP) PRIVATE KEY)-----",
    r"EYJ[\w-]*\.[\w-]*\.",
];

/// The longest user name or password that is recognised in a URL.
const MAX_CREDENTIAL_LENGTH: usize = 1024;

/// Decides which variables servers inherit. Names and values are compared in capitals.
pub struct Redaction {
    allowed: HashSet<String>,
    blocked: HashSet<String>,
    /// On GitHub's runners only listed names pass.
    strict: bool,
}

impl Redaction {
    pub const SETTING: [&str; 2] = ["security", "environmentVariableRedaction"];

    pub fn new(settings: &Settings) -> Self {
        let names = |key| {
            let items = settings.list(&[Self::SETTING[0], Self::SETTING[1], key]);
            items.into_iter().map(|item| item.text.to_uppercase()).collect()
        };
        let strict = settings.env.get("GITHUB_SHA").is_some_and(|commit| !commit.is_empty())
            || settings.env.get("SURFACE") == Some("Github");
        Self { allowed: names("allowed"), blocked: names("blocked"), strict }
    }

    pub fn apply(&self, env: &Env) -> Env {
        env.filtered(|name, value| self.keeps(&name.to_uppercase(), &value.to_ascii_uppercase()))
    }

    fn keeps(&self, name: &str, value: &str) -> bool {
        let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
        match name {
            _ if name.starts_with("GEMINI_CLI_") => true,
            _ if looks_secret(value) => false,
            _ if name.starts_with("GIT_CONFIG_") || self.allowed.contains(name) => true,
            _ if self.blocked.contains(name) => false,
            _ if is_in(ALWAYS_KEPT) => true,
            _ if self.strict || is_in(ALWAYS_REMOVED) => false,
            _ => !SECRET_WORDS.split(' ').any(|word| name.contains(word)),
        }
    }
}

fn looks_secret(value: &str) -> bool {
    static SECRET: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&SECRET_PATTERNS.join("|")).ok());
    holds_url_password(value) || SECRET.as_ref().is_some_and(|regex| regex.is_match(value))
}

fn holds_url_password(value: &str) -> bool {
    fn past(text: &str, end: char) -> Option<&str> {
        let mut head = text.char_indices().take(MAX_CREDENTIAL_LENGTH + 1);
        let (length, found) = head.find(|(_, c)| *c == end || c.is_whitespace())?;
        (found == end && length > 0).then(|| &text[length + 1..])
    }
    let schemes = ["HTTP://", "HTTPS://", "FTP://", "SMTP://"].into_iter();
    let found = schemes.flat_map(|scheme| value.match_indices(scheme));
    let mut rests = found.map(|(start, scheme)| &value[start + scheme.len()..]);
    value.contains('@')
        && rests.any(|rest| past(rest, ':').and_then(|password| past(password, '@')).is_some())
}
