//! Picks the proxy for a URL from the usual variables.

use std::net::IpAddr;

use harnesses::host::Env;
use hyper_util::client::proxy::matcher::Matcher;
use url::{Host, Url};

use super::Network;
use crate::mcp::Failure;
use crate::mcp::failure::CHECK_PROXY;

pub fn for_url(url: &Url, env: &Env) -> Result<Option<Url>, Failure> {
    let variable = |name: &str| {
        let set = |name: &str| env.get(name).map(str::trim).filter(|value| !value.is_empty());
        set(name).or_else(|| set(&name.to_uppercase()))
    };
    if is_loopback(url) || variable("no_proxy").is_some_and(|list| is_exempt(url, list)) {
        return Ok(None);
    }
    let Some(proxy) = variable(&format!("{}_proxy", url.scheme())).or(variable("all_proxy")) else {
        return Ok(None);
    };
    let scheme = if proxy.contains("://") { "" } else { "http://" };
    web_url(&format!("{scheme}{proxy}")).map(Some).ok_or_else(|| {
        Failure::unreachable("could not be reached: the proxy variable holds no http or https URL")
            .fix(CHECK_PROXY)
    })
}

pub fn is_proxied(url: &Url, network: &Network) -> bool {
    matches!(for_url(url, &network.env), Ok(Some(_)))
}

pub fn is_loopback(url: &Url) -> bool {
    let name = url.domain().unwrap_or_default();
    name.rsplit('.').next() == Some("localhost") || address(url).is_some_and(|ip| ip.is_loopback())
}

/// The host, if it is written as an address.
pub fn address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

/// Whether `NO_PROXY` names the URL's host. hyper-util matches domains, addresses and networks. It
/// does not know ports, wildcards, brackets or spaces between items, so those are handled first.
fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let items = no_proxy.split([',', ' ']);
    let hosts = items.clone().map(|item| {
        let host = item.strip_suffix(&port).filter(|_| item.parse::<IpAddr>().is_err());
        host.unwrap_or(item).trim_start_matches(['*', '.', '[']).trim_end_matches(']')
    });
    let matcher = Matcher::builder().all("any").no(hosts.collect::<Vec<_>>().join(",")).build();
    let origin = url.origin().ascii_serialization().parse();
    items.clone().any(|item| item == "*")
        || origin.is_ok_and(|uri| matcher.intercept(&uri).is_none())
}

/// `None` unless it is an http or https URL.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

#[cfg(test)]
mod tests {
    use harnesses::host::Os;

    use super::*;

    fn proxy(url: &str, variables: &[(&str, &str)]) -> Option<String> {
        let mut env = Env::new(Os::Linux);
        env.extend(variables.iter().copied());
        let proxy = for_url(&url.parse().unwrap(), &env).ok().unwrap();
        proxy.map(|proxy| proxy.host_str().unwrap().to_owned())
    }

    #[test]
    fn the_scheme_picks_the_variable() {
        let variables = [("HTTPS_PROXY", "secure:1"), ("all_proxy", "http://other:1")];
        assert_eq!(proxy("https://a.example", &variables).unwrap(), "secure");
        assert_eq!(proxy("http://a.example", &variables).unwrap(), "other");
    }

    #[test]
    fn loopback_and_exempt_hosts_go_direct() {
        let exempt = ".corp.example, b.example:8080,192.0.2.0/25,2001:db8::1";
        let variables = [("http_proxy", "proxy:1"), ("NO_PROXY", exempt)];
        let direct = |host: &str| proxy(&format!("http://{host}"), &variables).is_none();
        for host in ["localhost", "127.0.0.2", "[::1]", "corp.example", "a.corp.example"] {
            assert!(direct(host), "{host}");
        }
        for host in ["b.example:8080", "192.0.2.127", "[2001:db8::1]"] {
            assert!(direct(host), "{host}");
        }
        for host in ["notcorp.example", "b.example", "192.0.2.128", "localhost.example"] {
            assert!(!direct(host), "{host}");
        }
    }

    #[test]
    fn wildcards_and_brackets_are_understood() {
        for (exempt, host) in [
            ("*", "192.0.2.1"),
            ("*.B.example", "a.b.example"),
            ("[2001:db8::1]:80", "[2001:db8::1]"),
        ] {
            let variables = [("http_proxy", "proxy:1"), ("no_proxy", exempt)];
            assert_eq!(proxy(&format!("http://{host}"), &variables), None, "{exempt}");
        }
    }
}
