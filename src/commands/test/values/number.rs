//! A number within a schema's bounds.

use serde_json::Value;

use crate::judge::definition::schema::has_type;

/// Beyond this, a float no longer holds every whole number.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// The allowed number nearest to 1, since a small count or duration is cheap to serve. Each
/// `variant` is one step further.
pub fn within(schema: &Value, variant: usize) -> Value {
    let bound = |keyword: &str| schema[keyword].as_f64();
    let multiple = bound("multipleOf").filter(|step| *step > 0.0);
    let step = multiple.unwrap_or(1.0);
    let (minimum, above) = (bound("minimum"), bound("exclusiveMinimum"));
    let (maximum, below) = (bound("maximum"), bound("exclusiveMaximum"));
    // The bounds are counted in multiples of `step`.
    let lowest = [minimum.map(|it| (it / step).ceil()), above.map(|it| (it / step).floor() + 1.0)];
    let highest = [maximum.map(|it| (it / step).floor()), below.map(|it| (it / step).ceil() - 1.0)];
    let lowest = lowest.into_iter().flatten().fold(f64::MIN, f64::max);
    let highest = highest.into_iter().flatten().fold(f64::MAX, f64::min);
    let allows_fractions = multiple.is_none() && !has_type(schema, "integer");
    let number = match above.or(minimum).zip(below.or(maximum)) {
        Some((low, high)) if lowest > highest && allows_fractions => low.midpoint(high),
        _ => ((1.0 / step).ceil().max(lowest) + variant as f64).min(highest) * step,
    };
    if number.fract() == 0.0 && number.abs() <= MAX_EXACT {
        (number as i64).into()
    } else {
        number.into()
    }
}
