//! The harness withholds a variable that the server needs and never names: a proxy, a display.

use super::known_message::{NO_NETWORK, UNTRUSTED_CERTIFICATE};
use crate::audit::diagnosis::container::ContainerRun;
use crate::audit::diagnosis::{Diagnosis, Evidence, Kind};
use crate::audit::identity::Source;

struct Need {
    variables: &'static [&'static str],
    /// What the server cannot do without them, as a verb phrase.
    to: &'static str,
    /// What it says then.
    signs: &'static [&'static str],
    /// Whether the entry shows the need even if the server says nothing.
    is_likely: fn(&Evidence) -> bool,
}

const NEEDS: [Need; 6] = [
    Need {
        variables: &["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "UV_NATIVE_TLS"],
        to: "check your network's certificates",
        signs: UNTRUSTED_CERTIFICATE,
        is_likely: |_| false,
    },
    Need {
        variables: &["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY"],
        to: "use your proxy",
        signs: NO_NETWORK,
        is_likely: |evidence| {
            evidence.fetches_from(Source::Npm) || evidence.fetches_from(Source::Pypi)
        },
    },
    Need {
        variables: &["DISPLAY", "WAYLAND_DISPLAY"],
        to: "open a window",
        signs: &["x server", "open display", "$display", "no display", "headed browser"],
        is_likely: opens_browser,
    },
    Need {
        variables: &["DOCKER_HOST", "DOCKER_CONTEXT", "XDG_RUNTIME_DIR"],
        to: "reach the container engine",
        signs: &["docker daemon", "docker api", "connect to podman"],
        is_likely: |_| false,
    },
    Need {
        variables: &["SSH_AUTH_SOCK"],
        to: "use your SSH keys",
        signs: &["permission denied (publickey"],
        is_likely: |_| false,
    },
    Need {
        variables: &["DBUS_SESSION_BUS_ADDRESS"],
        to: "reach the keyring",
        signs: &["keyring", "dbus", "d-bus"],
        is_likely: |_| false,
    },
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    let advice = |name: &str| evidence.harness.inheritance_advice(evidence.entry, &[name]);
    let harness = evidence.harness_name();
    let withheld = NEEDS.iter().filter_map(|need| {
        let name = need.variables.iter().find(|name| evidence.withholds(name))?;
        Some((need, name, evidence.line_with(need.signs)))
    });
    let needed = withheld.filter(|(need, _, line)| line.is_some() || (need.is_likely)(evidence));
    let Some((need, name, line)) = needed.min_by_key(|(.., line)| line.is_none()) else {
        let name = ContainerRun::of(evidence)?.inherited().find(|name| evidence.withholds(name))?;
        let message = format!(
            "`-e {name}` has no value to give the container, since {harness} does not pass `{name}` on"
        );
        return Some(Diagnosis::impairs(Kind::WithheldVariable, message, advice(name)));
    };
    let message = format!("{harness} does not pass `{name}` on, so the server cannot {}", need.to);
    Some(match evidence.failed().and(line.clone()) {
        Some(line) => Diagnosis::fails(message, advice(name)).shown_by(line),
        None => Diagnosis::impairs(Kind::WithheldVariable, message, advice(name)).shown_by(line),
    })
}

fn opens_browser(evidence: &Evidence) -> bool {
    let words = evidence.entry.written.words();
    let mentions =
        |parts: &[&str]| words.iter().any(|word| parts.iter().any(|part| word.contains(part)));
    !evidence.fetches_from(Source::Image)
        && mentions(&["playwright", "puppeteer", "chrome-devtools"])
        && !mentions(&["--headless", "endpoint", "--extension", "--browser-url", "--browserUrl"])
}
