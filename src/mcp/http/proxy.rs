//! Picks the proxy for a URL from the usual variables.

use std::net::IpAddr;

use harnesses::host::Env;
use ipnet::IpNet;
use url::{Host, Url};

use super::web_url;
use crate::mcp::Failure;
use crate::mcp::failure::CHECK_PROXY;

pub fn for_url(url: &Url, env: &Env) -> Result<Option<Url>, Failure> {
    let variable = |name: &str| {
        let set = |name: &str| env.get(name).map(str::trim).filter(|value| !value.is_empty());
        set(name).or_else(|| set(&name.to_uppercase()))
    };
    let mut exemptions = variable("no_proxy").unwrap_or_default().split([',', ' ']);
    if is_loopback(url) || exemptions.any(|pattern| exempts(pattern, url)) {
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

pub fn is_proxied(url: &Url, env: &Env) -> bool {
    matches!(for_url(url, env), Ok(Some(_)))
}

pub fn is_loopback(url: &Url) -> bool {
    let name = url.domain().unwrap_or_default();
    within_domain(name, "localhost") || address(url).is_some_and(|it| it.is_loopback())
}

/// The host, if it is written as an address.
pub fn address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

/// One item of `NO_PROXY`: `*`, an address, a network, or a host with an optional port.
fn exempts(pattern: &str, url: &Url) -> bool {
    let network = pattern.parse().ok().or(pattern.parse::<IpAddr>().ok().map(IpNet::from));
    if pattern == "*" || network.zip(address(url)).is_some_and(|(net, it)| net.contains(&it)) {
        return true;
    }
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let domain = pattern.strip_suffix(&port).unwrap_or(pattern).trim_start_matches(['*', '.']);
    !domain.is_empty() && within_domain(url.host_str().unwrap_or_default(), &domain.to_lowercase())
}

fn within_domain(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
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
}
