//! Collects the distinct machines behind a row of a summary.

use crate::base::redact::Safe;

/// Machines must be added in sorted order, which is how the reports are kept. A list then does the
/// job of a set in less time and memory, which shows with 100,000 reports.
#[derive(Default)]
pub struct Machines<'a>(Vec<&'a Safe>);

impl<'a> Machines<'a> {
    pub fn add(&mut self, machine: &'a Safe) {
        if self.0.last() != Some(&machine) {
            self.0.push(machine);
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> Vec<Safe> {
        self.0.iter().copied().cloned().collect()
    }
}

impl<'a> FromIterator<&'a Safe> for Machines<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Safe>>(ids: I) -> Self {
        let mut machines = Self::default();
        ids.into_iter().for_each(|id| machines.add(id));
        machines
    }
}
