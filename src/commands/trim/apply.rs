//! Writes the plans, once all their patches together are shown to do what was meant and no more.

use harnesses::Host;
use harnesses::model::edit::Edit;
use harnesses::model::entry::Entry;
use harnesses::release::Release;

use super::Plan;
use super::choice::HideCause;
use super::report::{HarnessPlan, Trim};
use crate::base::error::{Error, Result};
use crate::write::{Change, effect, permission};

/// `report` is that of `plans`. Returns whether there was anything to write.
pub fn write(host: &Host, plans: &[Plan], report: &Trim) -> Result<bool> {
    let harnesses: Vec<_> =
        harnesses::all().into_iter().map(|first| Release::find(first, host).harness).collect();
    let setups = |host: &Host| {
        Vec::from_iter(harnesses.iter().map(|harness| harness.setup(&host.for_one_audit()).0))
    };
    let (before, mut change) = (setups(host), Change::default());
    for edit in plans.iter().flat_map(|plan| &plan.after.edits) {
        if let Edit::Patch { path, patches } = edit {
            permission::check(host, before.iter(), path)?;
            change.add(host, patches)?;
        }
    }
    let after = setups(&change.applied_to(host));
    let mut compared =
        harnesses.iter().map(|harness| harness.profile()).zip(before.iter().zip(&after));
    let unintended = compared.find_map(|(profile, (before, after))| {
        let off = switched_off(plans, profile.id);
        effect::unintended(profile.name, before, after, |entry: &Entry| off.contains(&&*entry.name))
    });
    if let Some(cause) = unintended.or_else(|| report.harnesses.values().find_map(shortfall)) {
        let advice = "No file was changed. Run without --apply to see the plan, or narrow it with --harness or --keep";
        return Err(Error::new(format!("will not apply the plan: {cause}"), advice));
    }
    change.commit(host, "trim --apply")?;
    Ok(!change.is_empty())
}

/// Where the patched files do less or more to the tools than was asked.
fn shortfall(plan: &HarnessPlan) -> Option<String> {
    let lost = plan.hidden.iter().find(|tool| tool.cause == HideCause::SideEffect);
    let lost = lost.map(|tool| format!("{} would also lose `{}`", plan.name, tool.exposed_as));
    lost.or_else(|| {
        Some(format!("{} would still load `{}`", plan.name, plan.out_of_reach.first()?))
    })
}

/// The names of the servers that the plan for `harness` switches off.
fn switched_off<'a>(plans: &'a [Plan], harness: &str) -> Vec<&'a str> {
    let Some(plan) = plans.iter().find(|plan| plan.loadout.config.profile().id == harness) else {
        return Vec::new();
    };
    let ids = plan.choice.switched_off(plan.loadout).into_keys();
    ids.map(|id| plan.loadout.entries()[id].name.as_str()).collect()
}
