//! Rules over what each harness loads together.

mod exposed_name_clash;
mod loaded_twice;
mod pre_approved_write;
mod tool_collision;
mod unmatched_filter;
pub mod version_drift;

super::group!(crate::audit::Audit:
    exposed_name_clash,
    tool_collision,
    loaded_twice,
    unmatched_filter,
    pre_approved_write,
    version_drift,
);
