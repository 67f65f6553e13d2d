//! Rules over what each harness loads together.

mod exposed_name_clash;
mod loaded_twice;
mod pre_approved_write;
mod tool_collision;
mod unmatched_filter;
pub mod version_drift;

use crate::audit::Audit;
use crate::judge::collisions::Overlap;
use crate::judge::rule::{Finding, Rule};

pub const RULES: &[&Rule] = &[
    &exposed_name_clash::RULE,
    &tool_collision::RULE,
    &loaded_twice::RULE,
    &unmatched_filter::RULE,
    &pre_approved_write::RULE,
    &version_drift::RULE,
];

pub fn check(audit: &Audit, overlaps: &[Overlap]) -> Vec<Finding> {
    let each = [
        exposed_name_clash::check(audit),
        tool_collision::check(audit, overlaps),
        loaded_twice::check(audit),
        unmatched_filter::check(audit),
        pre_approved_write::check(audit),
        version_drift::check(audit),
    ];
    each.concat()
}
