//! Each harness's rewriting of tool names and schemas.
#![no_main]

use harnesses::model::offer::{Catalogue, Connected};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

const KEYS: &str = "type properties items required anyOf oneOf allOf $ref $defs definitions enum \
    const description additionalProperties prefixItems patternProperties not if then else format \
    default nullable minimum exclusiveMinimum pattern title $schema $id a b";
const WORDS: &str = "object array string integer number boolean null a b # #/$defs/a #/$defs/b \
    #/definitions/a #/properties/a #/anyOf/0 #/items #/%C3 #/~";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut input = Unstructured::new(input);
    let (Ok(name), Ok(first), Ok(second)) = (text(&mut input), tool(&mut input), tool(&mut input))
    else {
        return;
    };
    let catalogue = Catalogue { tools: vec![first, second], first_page: 2, ..Catalogue::default() };
    for harness in harnesses::all() {
        let server = Connected { entry: None, name: &name, catalogue: &catalogue };
        assert_eq!(harness.default_session().offer(&[server]).tools.len(), 2);
    }
});

fn tool(input: &mut Unstructured) -> Result<Value> {
    let mut schema = json!({"type": "object"});
    for _ in 0..input.int_in_range(0..=4)? {
        schema[word(input, KEYS)?] = value(input, 0)?;
    }
    let mut tool =
        json!({"name": text(input)?, "description": text(input)?, "inputSchema": schema});
    let other = word(input, "outputSchema annotations _meta title name inputSchema")?;
    tool[other] = value(input, 0)?;
    Ok(tool)
}

fn value(input: &mut Unstructured, depth: usize) -> Result<Value> {
    Ok(match input.int_in_range(0..=if depth < 100 { 9 } else { 4 })? {
        0 => word(input, WORDS)?.into(),
        1 => text(input)?.into(),
        2 => input.arbitrary::<bool>()?.into(),
        3 => input.arbitrary::<i64>()?.into(),
        4 => input.arbitrary::<f64>()?.into(),
        5 => (0..input.int_in_range(0..=4)?)
            .map(|_| value(input, depth + 1))
            .collect::<Result<_>>()?,
        _ => (0..input.int_in_range(0..=4)?)
            .map(|_| Ok((word(input, KEYS)?, value(input, depth + 1)?)))
            .collect::<Result<_>>()?,
    })
}

/// Repeats reach the lengths at which harnesses cut.
fn text(input: &mut Unstructured) -> Result<String> {
    let length = input.int_in_range(0..=6)?.min(input.len());
    let unit = String::from_utf8_lossy(input.bytes(length)?);
    Ok(unit.repeat(*input.choose(&[1, 1, 1, 1, 13, 40, 1100])?))
}

fn word(input: &mut Unstructured, words: &str) -> Result<String> {
    Ok((*input.choose(&words.split_whitespace().collect::<Vec<_>>())?).to_owned())
}
