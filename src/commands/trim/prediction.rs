//! What a harness would load after a choice, given the catalogues that were already listed.

use harnesses::Host;
use harnesses::document::Diagnostic;
use harnesses::model::edit::Edit;
use harnesses::model::entry::{Entry, EntryId};
use harnesses::model::offer::{Connected, Fate, Offer, Offered};

use super::{Choice, Planner};
use crate::audit::Cost;
use crate::base::group::grouped;
use crate::write::Change;

pub struct Prediction {
    /// Patches and steps; no suggestions.
    pub edits: Vec<Edit>,
    /// Every edit was tried out. Otherwise the rest is taken to do what it is meant to.
    pub verified: bool,
    pub defers: bool,
    pub deferral_saves: Option<usize>,
    /// The listed servers that still load, as indexes into the loadout's members.
    pub servers: Vec<usize>,
    pub unlisted: Vec<Unlisted>,
    /// The server indexes in its tools and extras are those of the loadout's members.
    pub offer: Offer,
    pub cost: Cost,
}

/// A server that would load, but whose tools are not known.
pub struct Unlisted {
    pub name: String,
    /// Its entry, if it loaded before the edits too.
    pub entry: Option<EntryId>,
}

impl Prediction {
    pub fn load(&self) -> impl Iterator<Item = &Offered> {
        self.offer.tools.iter().filter(|tool| tool.reaches_model())
    }
}

impl Planner<'_, '_> {
    pub(super) fn predict(&self, host: &Host, choice: &Choice, defers: bool) -> Prediction {
        let loadout = self.loadout;
        let trim = choice.trim(loadout, defers);
        let mut edits = loadout.config.session.edits(loadout.entries(), &trim);
        edits.retain(|edit| !matches!(edit, Edit::Suggestion { .. }));
        // Steps by hand cannot be tried, and neither can a patch for a file that is not well formed.
        let mut change = Change::default();
        let mut is_tried = |edit: &Edit| matches!(edit, Edit::Patch { patches, .. } if change.add(host, patches).is_ok());
        let verified = edits.iter().filter(|edit| is_tried(edit)).count() == edits.len();
        let edited = change.applied_to(host);
        let (setup, session) = loadout.config.harness.setup(&edited);

        let (mut servers, mut connected, mut unlisted) = (Vec::new(), Vec::new(), Vec::new());
        for (now, before) in self.loading(&setup.entries) {
            if !verified && before.is_some_and(|id| trim.switch_off.binary_search(&id).is_ok()) {
                continue;
            }
            let member = |id| loadout.members.binary_search_by_key(&id, |member| member.entry).ok();
            let Some(index) = before.and_then(member) else {
                unlisted.push(Unlisted { name: setup.entries[now].name.clone(), entry: before });
                continue;
            };
            let (name, listed) = (&loadout.members[index].name, &loadout.members[index].listed);
            connected.push(Connected { entry: Some(now), name, catalogue: &listed.catalogue });
            servers.push(index);
        }
        let mut offer =
            if connected.is_empty() { Offer::default() } else { session.offer(&connected) };
        for tool in &mut offer.tools {
            tool.server = servers[tool.server];
            if !verified && choice.hides(tool) {
                tool.fate = Fate::Filtered(Diagnostic::explanation("switched off by hand"));
            }
        }
        for extra in &mut offer.extras {
            extra.server = extra.server.map(|index| servers[index]);
        }
        let cost = Cost::of_offer(&offer, &loadout.config.counter);
        Prediction { edits, verified, defers, deferral_saves: None, servers, unlisted, offer, cost }
    }

    /// The entries of a new reading that load, each with its id in the first reading. An edit can
    /// add entries and move a merged one to another file, so they are matched by name.
    fn loading(&self, entries: &[Entry]) -> Vec<(EntryId, Option<EntryId>)> {
        let loads =
            |(_, entry): &(_, &Entry)| entry.loads() && self.audit.request.covers(&entry.name);
        let earlier = self.loadout.entries();
        let loaded = earlier.iter().enumerate().filter(loads);
        let mut by_name = grouped(loaded.map(|(id, entry)| (entry.name.as_str(), id)));
        let mut claim = |entry: &Entry| {
            let ids = by_name.get_mut(entry.name.as_str()).filter(|ids| !ids.is_empty())?;
            let in_same_file = ids.iter().position(|id| earlier[*id].at.path == entry.at.path);
            Some(ids.remove(in_same_file.unwrap_or(0)))
        };
        entries.iter().enumerate().filter(loads).map(|(id, entry)| (id, claim(entry))).collect()
    }
}
