//! Removes stray commas. Such a file does not parse, so this works on its bytes.

/// `json` without the commas that follow no item or precede none.
pub fn without_stray(json: &[u8]) -> Vec<u8> {
    let (mut stray, mut previous, mut at) = (Vec::new(), (0, b'{'), 0);
    while let Some(rest @ [first, ..]) = json.get(at..) {
        let until = |end: &[u8]| {
            rest[2..]
                .windows(end.len())
                .position(|found| found == end)
                .map_or(rest.len(), |length| length + 2 + end.len())
        };
        let length = match rest {
            [b'/', b'/', ..] => until(b"\n"),
            [b'/', b'*', ..] => until(b"*/"),
            _ if first.is_ascii_whitespace() => 1,
            [b',', ..] if b"{[,".contains(&previous.1) => {
                stray.push(at);
                1
            }
            _ => {
                stray.extend((previous.1 == b',' && b"}]".contains(first)).then_some(previous.0));
                previous = (at, *first);
                if *first == b'"' { string_length(rest) } else { 1 }
            }
        };
        at += length;
    }
    stray.extend((previous.1 == b',').then_some(previous.0));
    stray.sort_unstable();
    let kept = json.iter().enumerate().filter(|(at, _)| stray.binary_search(at).is_err());
    kept.map(|(_, byte)| *byte).collect()
}

/// The length of the string that `text` starts with, its quotes included.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(byte) = text.get(length).filter(|byte| **byte != b'"') {
        length += if *byte == b'\\' { 2 } else { 1 };
    }
    length + 1
}
