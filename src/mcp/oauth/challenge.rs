//! Reads `WWW-Authenticate`, where commas separate both the challenges and their parameters.

#[derive(Debug, Default, PartialEq)]
pub struct Challenge {
    /// Whether `Bearer` is among the schemes.
    pub bearer: bool,
    pub resource_metadata: Option<String>,
}

impl Challenge {
    pub fn parse(header: &str) -> Self {
        let mut challenge = Self::default();
        let mut in_bearer = false;
        for item in unquoted_items(header) {
            let (head, value) = item.split_once('=').unwrap_or((&item, ""));
            let mut words = head.split_whitespace();
            let parameter = if item.contains('=') { words.next_back() } else { None };
            if let Some(scheme) = words.next() {
                in_bearer = scheme.eq_ignore_ascii_case("bearer");
                challenge.bearer |= in_bearer;
            }
            if in_bearer && parameter.is_some_and(|it| it.eq_ignore_ascii_case("resource_metadata"))
            {
                challenge.resource_metadata.get_or_insert_with(|| value.trim().to_owned());
            }
        }
        challenge
    }
}

/// Splits at the commas outside quotes, and drops the quotes.
fn unquoted_items(header: &str) -> Vec<String> {
    let (mut items, mut item, mut quoted) = (Vec::new(), String::new(), false);
    let mut characters = header.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            '\\' if quoted => item.extend(characters.next()),
            ',' if !quoted => items.push(std::mem::take(&mut item)),
            _ => item.push(character),
        }
    }
    items.push(item);
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bearer_challenge_points_to_metadata() {
        let cases = [
            ("", false, None),
            ("bearer", true, None),
            (r#"Bearer resource_metadata="a?b=c,d""#, true, Some("a?b=c,d")),
            (r#"Basic realm="x", Bearer realm="y", Resource_Metadata = a"#, true, Some("a")),
            (r#"Bearer, Basic resource_metadata="a""#, true, None),
            (r#"Basic realm="\", Bearer resource_metadata=a""#, false, None),
        ];
        for (header, bearer, pointer) in cases {
            let expected = Challenge { bearer, resource_metadata: pointer.map(str::to_owned) };
            assert_eq!(Challenge::parse(header), expected, "{header}");
        }
    }
}
