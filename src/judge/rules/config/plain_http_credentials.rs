use harnesses::model::entry::Entry;
use harnesses::model::placeholder;
use harnesses::model::written::{Field, Setting};

use super::destination::Destination;
use super::{Subject, secrets};
use crate::audit::identity::{Identity, Source};
use crate::base::redact::embedded::{self, Clue};
use crate::base::redact::looks;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "plain-http-credentials",
    severity: Severity::High,
    needs: Needs::Files,
    what: "An entry sends a credential to another machine over `http://`. Low for a host with a \
        one-word name, as in a container network.",
    why: "Anyone on the network path can read it.",
    example: r#""url": "http://mcp.example.com/mcp",
"headers": {"Authorization": "Bearer ${TOKEN}"}"#,
    fix: "Use `https://`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        let (url, severity) =
            addresses(entry).find_map(|url| Some((url, severity(url.text())?)))?;
        let message = "credentials go to another machine over plain HTTP, where anyone on the way can read them";
        let finding = RULE.finding(message, "Use an `https://` URL").severity(severity);
        sends_credentials(entry, url).then(|| finding.at(&url.at).entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}

/// The entry's URL, or the arguments of a bridge to one.
fn addresses(entry: &Entry) -> impl Iterator<Item = &Setting> {
    let bridged = Identity::of_command(&entry.written.words())
        .is_some_and(|identity| identity.server.source == Source::Host);
    entry.written.all(Field::Url).chain(entry.written.all(Field::Argument).filter(move |_| bridged))
}

/// `None` unless the URL leads off the machine without TLS.
fn severity(template: &str) -> Option<Severity> {
    let text = placeholder::expand(template, |found| found.default.map(str::to_owned));
    match Destination::of(template).filter(|_| text.to_lowercase().starts_with("http:"))? {
        Destination::ThisMachine => None,
        Destination::LocalNetwork => Some(Severity::Low),
        Destination::Elsewhere => Some(Severity::High),
    }
}

fn sends_credentials(entry: &Entry, url: &Setting) -> bool {
    let holds_one = |setting: &Setting| {
        embedded::in_text(setting.text()).iter().any(|found| found.clue != Clue::Random)
            || placeholder::find_all(setting.text())
                .iter()
                .any(|found| looks::secret_name(found.name))
    };
    let is_sent = |setting: &Setting| matches!(setting.field, Field::Url | Field::Header);
    entry.written.refers_to_credentials
        || holds_one(url)
        || secrets::in_definition(&entry.written).iter().any(|secret| is_sent(secret.setting))
        || entry.written.settings.iter().any(|setting| match setting.field {
            Field::Header => looks::secret_name(&setting.name) || holds_one(setting),
            Field::Other => looks::secret_name(&setting.name),
            Field::HeaderHelper => true,
            Field::Argument => holds_one(setting),
            Field::Program | Field::Folder | Field::Env | Field::Url => false,
        })
}
