//! Credentials that can be told by their form alone.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::looks;

pub struct Shape {
    /// With its article: "a GitHub token".
    pub name: &'static str,
    prefixes: &'static [&'static str],
    /// What the body may hold beside letters and digits, and its least length.
    punctuation: &'static str,
    min_body: usize,
}

const fn shape(
    name: &'static str,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    min_body: usize,
) -> Shape {
    Shape { name, prefixes, punctuation, min_body }
}

const JWT: &str = "eyJ";
const PEM: &str = "-----BEGIN ";
/// The length of the shortest credential. Most strings in a report are shorter.
const SHORTEST: usize = 20;

#[rustfmt::skip]
static SHAPES: &[Shape] = &[
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "", 20),
    shape("a GitHub token", &["github_pat_"], "_", 22),
    shape("a GitLab token", &["glpat-", "gldt-", "glrt-"], "_-", 20),
    shape("an Anthropic key", &["sk-ant-"], "_-", 20),
    shape("an OpenAI-style key", &["sk-"], "_-", 20),
    shape("a Stripe key", &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], "", 16),
    shape("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxc-", "xoxr-", "xoxs-", "xapp-"], "-", 15),
    shape("a Slack webhook", &["hooks.slack.com/services/"], "/", 30),
    shape("an AWS access key", &["AKIA", "ASIA"], "", 16),
    shape("a Google key", &["AIza", "GOCSPX-"], "_-", 24),
    shape("a Google access token", &["ya29."], "_-.", 30),
    shape("an npm token", &["npm_"], "", 30),
    shape("a PyPI token", &["pypi-"], "_-", 40),
    shape("a Hugging Face token", &["hf_"], "", 30),
    shape("a Notion token", &["ntn_", "secret_"], "", 40),
    shape("a Linear key", &["lin_api_", "lin_oauth_"], "", 30),
    shape("a Figma token", &["figd_"], "_-", 30),
    shape("a Supabase key", &["sbp_", "sb_secret_"], "_-", 24),
    shape("a Sentry token", &["sntrys_", "sntryu_"], "_+/=", 30),
    shape("an Atlassian token", &["ATATT"], "_-=", 40),
    shape("a SendGrid key", &["SG."], "_-.", 50),
    shape("a DigitalOcean token", &["dop_v1_", "doo_v1_"], "", 40),
    shape("a Docker Hub token", &["dckr_pat_"], "_-", 24),
    shape("a Grafana token", &["glsa_", "glc_"], "_+/=", 30),
    shape("a Shopify token", &["shpat_", "shpss_"], "", 30),
    shape("a Vault token", &["hvs."], "_-", 24),
    shape("an API key", &["tvly-", "pplx-", "xai-", "gsk_", "ctx7sk-", "fc-", "r8_", "phx_"], "-", 28),
    shape("a JSON Web Token", &[JWT], "_-.", 30),
    shape("a private key", &[PEM], "", 0),
];

struct Prefix {
    text: &'static str,
    shape: &'static Shape,
}

static PREFIXES: LazyLock<Vec<Prefix>> = LazyLock::new(|| {
    let of_shape =
        |shape: &'static Shape| shape.prefixes.iter().map(move |text| Prefix { text, shape });
    SHAPES.iter().flat_map(of_shape).collect()
});

static AUTOMATON: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA));
    builder.prefilter(false).build(PREFIXES.iter().map(|prefix| prefix.text)).ok()
});

/// Finds every credential in `text`, but not stand-ins such as a prefix followed by `xxxx`.
pub fn find(text: &str) -> Vec<(&'static Shape, Range<usize>)> {
    let mut found = Vec::new();
    let mut checked_up_to = 0;
    for hit in AUTOMATON
        .iter()
        .filter(|_| text.len() >= SHORTEST)
        .flat_map(|automaton| automaton.find_iter(text))
    {
        let Prefix { text: prefix, shape } = PREFIXES[hit.pattern()];
        let Range { start, end } = hit.range();
        if start < checked_up_to || is_coincidence(prefix, &text[..start]) {
            continue;
        }
        let rest = &text[end..];
        let body = if prefix == PEM { pem_block(rest) } else { shape.body(rest) };
        let genuine = match prefix {
            PEM => body.contains("PRIVATE KEY") && body.split(['\n', '\\']).any(looks::random),
            JWT => body.matches('.').count() >= 2 && body.len() >= shape.min_body,
            // A real key of 16 capitals can look like words, so that test is left out here.
            "AKIA" | "ASIA"
                if body.len() == shape.min_body && !body.contains(char::is_lowercase) =>
            {
                !looks::stand_in(body)
            }
            _ => body.len() >= shape.min_body && !looks::stand_in(body) && !looks::like_words(body),
        };
        if genuine {
            // A prefix that names a host is no part of the secret.
            let start = if prefix.contains('/') { end } else { start };
            found.push((shape, start..end + body.len()));
        }
        // A long body is skipped even if it is no credential, which keeps the search linear.
        if genuine || body.len() > 256 {
            checked_up_to = end + body.len();
        }
    }
    found
}

/// A short prefix can be the end of an ordinary word, and a prefix of only letters occurs in any
/// long base64 text.
fn is_coincidence(prefix: &str, before: &str) -> bool {
    let joined = before.bytes().rev().take(8).take_while(u8::is_ascii_alphanumeric).count();
    let after_escape = matches!(before.as_bytes(), [.., b'\\', _] | [.., b'%', _, _]);
    let only_letters = prefix.bytes().all(|byte| byte.is_ascii_alphabetic());
    !after_escape && (joined > 0 && prefix.len() < 4 || joined == 8 && only_letters)
}

impl Shape {
    fn body<'t>(&self, rest: &'t str) -> &'t str {
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !self.punctuation.contains(c));
        rest[..end.unwrap_or(rest.len())].trim_end_matches('.')
    }
}

/// Up to the end of the closing line, or of the text if the block was cut short.
fn pem_block(rest: &str) -> &str {
    let closing = rest.find("-----END ").map(|at| at + "-----END ".len());
    let end = closing.and_then(|at| Some(at + rest[at..].find("-----")? + "-----".len()));
    &rest[..end.unwrap_or(rest.len())]
}
