//! Rules on one tool. Each gives at most one finding, or one for each parameter.

mod deep_nesting;
mod destructive_hint_missing;
mod format_without_example;
mod hint_contradiction;
mod invalid_keyword;
mod invalid_name;
mod large_definition;
mod large_enum;
mod list_without_limit;
mod long_description;
mod missing_description;
mod no_return_info;
mod no_usage_guidance;
mod param_no_description;
mod readonly_hint_missing;
mod required_not_in_schema;
mod schema_invalid;
mod short_description;
mod subject;
mod unclear_purpose;
mod vague_param_name;
mod vague_verb;

pub use subject::{Siblings, Subject};

use crate::judge::rule::{Finding, Rule, group};

group!(Subject:
    invalid_name, schema_invalid, invalid_keyword, missing_description, short_description,
    unclear_purpose,
    no_return_info, no_usage_guidance, vague_param_name, param_no_description,
    required_not_in_schema, large_enum, deep_nesting, format_without_example,
    readonly_hint_missing, destructive_hint_missing, hint_contradiction, list_without_limit,
    large_definition, long_description, vague_verb,
);

/// The rules whose findings have one cause wherever their message is the same.
pub const SHARED: &[&Rule] = &[
    &readonly_hint_missing::RULE,
    &destructive_hint_missing::RULE,
    &vague_param_name::RULE,
    &param_no_description::RULE,
    &format_without_example::RULE,
];

/// The rules on what a model is told, as against what breaks or costs.
pub const ON_WORDING: &[&Rule] = &[
    &missing_description::RULE,
    &short_description::RULE,
    &unclear_purpose::RULE,
    &vague_param_name::RULE,
    &param_no_description::RULE,
    &format_without_example::RULE,
];

/// Whether the finding alone fails its tool.
pub fn is_fatal(finding: &Finding) -> bool {
    finding.is_of(&[&schema_invalid::RULE, &missing_description::RULE])
}
