//! How far a request to an entry's URL travels.

use harnesses::model::placeholder;
use url::{Host, Url};

const OWN_MACHINE: [&str; 3] = [".localhost", ".docker.internal", ".containers.internal"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    ThisMachine,
    /// A host with a one-word name, as the services of a container network have.
    LocalNetwork,
    Elsewhere,
}

impl Destination {
    /// `None` if the template is no URL. A host that a variable decides may well be this machine.
    pub fn of(template: &str) -> Option<Self> {
        let text =
            placeholder::expand(template, |found| Some(found.default.unwrap_or("0").to_owned()));
        Some(match Url::parse(&text).ok()?.host()? {
            Host::Domain(name) => Self::of_domain(name.trim_end_matches('.')),
            Host::Ipv4(address) if address.is_loopback() || address.is_unspecified() => {
                Self::ThisMachine
            }
            Host::Ipv6(address) if address.is_loopback() || address.is_unspecified() => {
                Self::ThisMachine
            }
            Host::Ipv4(_) | Host::Ipv6(_) => Self::Elsewhere,
        })
    }

    fn of_domain(name: &str) -> Self {
        if OWN_MACHINE.iter().any(|ending| format!(".{name}").ends_with(ending)) {
            Self::ThisMachine
        } else if name.contains('.') {
            Self::Elsewhere
        } else {
            Self::LocalNetwork
        }
    }
}
