use harnesses::entry::Entry;
use harnesses::placeholder;
use harnesses::written::{Field, Setting};
use url::{Host, Url};

use super::{Subject, secrets};
use crate::identity::{Identity, Source};
use crate::redact::embedded::{self, Clue};
use crate::redact::looks;
use crate::rules::{Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "plain-http-credentials",
    severity: Severity::High,
    what: "An entry sends a credential to another machine over `http://`.",
    why: "Anyone on the network path can read it.",
    example: r#""url": "http://mcp.example.com/mcp",
"headers": {"Authorization": "Bearer ${TOKEN}"}"#,
    fix: "Use `https://`.",
};

const OWN_MACHINE: [&str; 3] = [".localhost", ".docker.internal", ".containers.internal"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |entry: &Entry| {
        let url = addresses(entry).find(|setting| is_plain_and_remote(setting.text()))?;
        let message = "credentials go to another machine over plain HTTP, where anyone on the way can read them";
        sends_credentials(entry, url)
            .then(|| RULE.finding(message, "Use an `https://` URL").at(&url.at).entry(entry))
    };
    subject.live_entries().filter_map(finding).collect()
}

/// The entry's URL, or the arguments of a bridge to one.
fn addresses(entry: &Entry) -> impl Iterator<Item = &Setting> {
    let words: Vec<&str> = entry.written.command_line().map(Setting::text).collect();
    let bridged =
        Identity::of_command(&words).is_some_and(|identity| identity.source == Source::Host);
    entry.written.all(Field::Url).chain(entry.written.all(Field::Argument).filter(move |_| bridged))
}

fn is_plain_and_remote(template: &str) -> bool {
    // A host or port that a variable decides may well be local.
    let text = placeholder::expand(template, |it| Some(it.default.unwrap_or("0").to_owned()));
    Url::parse(&text).is_ok_and(|url| url.scheme() == "http" && url.host().is_some_and(is_remote))
}

fn is_remote(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => {
            let dotted = format!(".{}", name.trim_end_matches('.'));
            !OWN_MACHINE.iter().any(|ending| dotted.ends_with(ending))
        }
        Host::Ipv4(address) => !address.is_loopback() && !address.is_unspecified(),
        Host::Ipv6(address) => !address.is_loopback() && !address.is_unspecified(),
    }
}

fn sends_credentials(entry: &Entry, url: &Setting) -> bool {
    let holds_one = |setting: &Setting| {
        embedded::in_text(setting.text()).iter().any(|it| it.clue != Clue::Random)
            || placeholder::find_all(setting.text()).iter().any(|it| looks::secret_name(it.name))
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
