//! Classifies addresses, so that a public server cannot send us to a private one (SSRF).

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Ordered from the most public to the most private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AddressClass {
    Public,
    Private,
    Loopback,
    /// Link-local, multicast and the like, and clouds' metadata services.
    Reserved,
}

impl AddressClass {
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    /// The class of a host that has answered. Any of its addresses may have sent the answer, so the
    /// most public one counts.
    pub fn of_host(addresses: &[IpAddr]) -> Self {
        addresses.iter().copied().map(Self::of).min().unwrap_or(Self::Public)
    }

    /// Whether a host of this class may refer us to `addresses`: none of them may be more private,
    /// and none may be reserved.
    pub fn may_refer_to(self, addresses: &[IpAddr]) -> bool {
        addresses.iter().all(|&address| Self::of(address) <= self.min(Self::Loopback))
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            [127, ..] => Self::Loopback,
            [0 | 224..=255, ..] | [169, 254, ..] | [192, 0, 0, _] => Self::Reserved,
            [100, 100, 100, 200] | [168, 63, 129, 16] => Self::Reserved,
            [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => Self::Private,
            [100, 64..=127, ..] | [198, 18..=19, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let carried = |high: u16, low: u16| {
            Self::of_v4(Ipv4Addr::from_bits((u32::from(high) << 16) | u32::from(low)))
        };
        match address.segments() {
            [0, 0, 0, 0, 0, 0, 0, 1] => Self::Loopback,
            // NAT64 and 6to4 carry an IPv4 address, and Teredo hides one.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => carried(high, low),
            [0x2001, 0, ..] | [0xfd00, 0xec2, ..] => Self::Reserved,
            [0x2000..=0x3fff, ..] => Self::Public,
            [0xfc00..=0xfdff, ..] => Self::Private,
            _ => Self::Reserved,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(text: &str) -> Vec<IpAddr> {
        text.split(' ').map(|address| address.parse().unwrap()).collect()
    }

    #[test]
    fn addresses_fall_into_zones() {
        let classes = [
            (
                AddressClass::Public,
                "192.0.2.1 172.32.0.1 100.128.0.1 2001:db8::1 64:ff9b::192.0.2.1",
            ),
            (
                AddressClass::Private,
                "10.0.0.1 172.31.0.1 192.168.0.1 100.64.0.1 fd12::1 ::ffff:10.0.0.1",
            ),
            (AddressClass::Private, "64:ff9b::10.0.0.1 2002:a00:1::"),
            (AddressClass::Loopback, "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1"),
            (
                AddressClass::Reserved,
                "0.0.0.0 169.254.0.1 224.0.0.1 255.255.255.255 :: fe80::1 ::10.0.0.1",
            ),
        ];
        for (class, members) in classes {
            for address in addresses(members) {
                assert_eq!(AddressClass::of(address), class, "{address}");
            }
        }
    }

    #[test]
    fn nothing_leads_further_in() {
        let targets = addresses("192.0.2.1 10.0.0.1 127.0.0.1 169.254.0.1");
        let open =
            |from: AddressClass| targets.iter().filter(|&&to| from.may_refer_to(&[to])).count();
        let classes = [
            AddressClass::Public,
            AddressClass::Private,
            AddressClass::Loopback,
            AddressClass::Reserved,
        ];
        assert_eq!(classes.map(open), [1, 2, 3, 3]);
    }

    #[test]
    fn a_name_with_mixed_addresses_gains_nothing() {
        let mixed = addresses("192.0.2.1 127.0.0.1");
        assert_eq!(AddressClass::of_host(&mixed), AddressClass::Public);
        assert!(!AddressClass::Public.may_refer_to(&mixed));
    }
}
