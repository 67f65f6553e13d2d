//! The variables that Gemini CLI keeps from servers, whatever its redaction setting says.

use std::collections::HashSet;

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

/// Each has its prefixes, the length of the rest, and what that may hold beside letters and digits.
const KEY_SHAPES: [(&[&str], usize, &str); 5] = [
    (&["GHP_", "GHO_", "GHU_", "GHS_", "GHR_", "GITHUB_PAT_"], 36, "_"),
    (&["AIZASY"], 33, r"_-\"),
    (&["AKIA"], 16, ""),
    (&["SK_LIVE_", "SK_TEST_", "RK_LIVE_", "RK_TEST_"], 24, ""),
    (&["XOXA-", "XOXB-", "XOXP-", "XOXR-"], 1, "-"),
];

const PEM_LABELS: [&str; 5] =
    ["CERTIFICATE", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "EC PRIVATE KEY", "PGP PRIVATE KEY"];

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
    holds_url_password(value) || holds_pem(value) || holds_key(value) || holds_web_token(value)
}

/// What follows each occurrence of `marker`.
fn after<'v>(value: &'v str, marker: &'v str) -> impl Iterator<Item = &'v str> {
    value.match_indices(marker).map(move |(start, _)| &value[start + marker.len()..])
}

fn holds_url_password(value: &str) -> bool {
    fn past(text: &str, end: char) -> Option<&str> {
        let mut head = text.char_indices().take(MAX_CREDENTIAL_LENGTH + 1);
        let (length, found) = head.find(|(_, c)| *c == end || c.is_whitespace())?;
        (found == end && length > 0).then(|| &text[length + 1..])
    }
    value.contains('@')
        && ["HTTP://", "HTTPS://", "FTP://", "SMTP://"]
            .into_iter()
            .flat_map(|scheme| after(value, scheme))
            .any(|rest| past(rest, ':').and_then(|password| past(password, '@')).is_some())
}

fn holds_pem(value: &str) -> bool {
    after(value, "-----BEGIN ").any(|rest| {
        let mut ends = PEM_LABELS.iter().filter_map(|label| rest.strip_prefix(label));
        ends.any(|end| end.starts_with("-----"))
    })
}

fn holds_key(value: &str) -> bool {
    KEY_SHAPES.iter().any(|(prefixes, length, others)| {
        let fits = |c: &char| c.is_ascii_alphanumeric() || others.contains(*c);
        let mut bodies = prefixes.iter().flat_map(|prefix| after(value, prefix));
        bodies.any(|body| body.chars().take(*length).take_while(fits).count() == *length)
    })
}

fn holds_web_token(value: &str) -> bool {
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
    runs.any(|run| run.split_once("EYJ").is_some_and(|(_, rest)| rest.matches('.').count() >= 2))
}
