//! One harness's totals, and the tools that it gives its model.

use harnesses::harness::Evidence;
use harnesses::model::offer::{Fate, Offered, tool_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::remembered::{Remembered, Spending};
use crate::audit::tokens::Basis;
use crate::audit::{Cost, Counts, Loadout};
use crate::base::redact::{Mask, Safe};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HarnessRow {
    pub name: Safe,
    /// The release whose recordings it agrees with; null if it is modelled from documents.
    pub checked_against: Option<Safe>,
    /// The installed release; null if no file tells it.
    #[serde(default)]
    pub version: Option<Safe>,
    /// The model that it is set to use, else its default; null if no file tells it.
    #[serde(default)]
    pub model: Option<Safe>,
    /// The basis of every token figure of this harness but `o200k_tokens` and `definition_tokens`.
    #[serde(default)]
    pub token_basis: Basis,
    /// Where the nearest known version or model stands in for the real one.
    #[serde(default)]
    pub assumptions: Vec<Safe>,
    /// The same without an unknown model, which many harnesses keep in no file on any machine.
    #[serde(skip)]
    pub unusual_assumptions: Vec<Safe>,
    /// What can change the load but is in no file.
    pub blind_spots: Vec<Safe>,
    pub refuses_to_start: bool,
    /// How many servers it loads.
    pub servers: Option<usize>,
    /// How many of those were not listed. The counts below leave them out.
    pub missing: usize,
    /// Entries whose state could not be read, and files that could not be.
    pub unknown: usize,
    pub tools: Option<usize>,
    /// Up front in every request: definitions, deferred names, instructions.
    pub tokens: Option<usize>,
    /// The same by o200k_base, which is comparable across models.
    #[serde(default)]
    pub o200k_tokens: Option<usize>,
    /// The definitions sent in full, as the harness writes them, by o200k_base.
    pub definition_tokens: Option<usize>,
    pub tokens_if_all_loaded: Option<usize>,
    pub load: Vec<Load>,
    /// The guard had its servers start in an empty folder instead of the project.
    pub started_in_empty_folder: bool,
    pub notes: Vec<Safe>,
    pub searched: Vec<Searched>,
    /// Whether its program or a file of its own is on the machine. If not, only the project has
    /// files for it. Reports of toolscore 0.1 lack it.
    #[serde(default)]
    pub present: Option<bool>,
    /// The totals of its servers' last launches, in a run that launched nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remembered: Option<Remembered>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Load {
    pub server: Safe,
    pub tool: Safe,
    pub exposed_as: Safe,
    pub deferred: bool,
    /// In every request.
    pub tokens: usize,
    pub tokens_if_loaded: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Searched {
    pub path: Safe,
    pub found: bool,
}

impl HarnessRow {
    /// Whether the counts leave out a server, or may.
    pub fn is_partial(&self) -> bool {
        self.missing + self.unknown > 0
    }

    /// As launched now or as remembered.
    pub fn spending(&self) -> Option<Spending> {
        Spending::of_row(
            [self.tools, self.tokens, self.tokens_if_all_loaded],
            self.remembered.as_ref(),
        )
    }

    pub fn new(loadout: &Loadout, mask: &Mask) -> Self {
        let (profile, setup) = (loadout.config.profile(), &loadout.config.setup);
        let Counts { loading: servers, unlisted, unknown } = loadout.counts();
        let cost = loadout.known_cost();
        let remembered = loadout.remembered_at().map(|at| Remembered::new(at, cost, mask));
        let is_launched = remembered.is_none();
        let cost = cost.filter(|_| is_launched);
        let tools = loadout
            .offer
            .tools
            .iter()
            .enumerate()
            .filter(|(_, tool)| is_launched && tool.reaches_model());
        let load =
            tools.map(|(index, tool)| Load::new(loadout, tool, loadout.cost_of(index), mask));
        let searched = setup
            .searched
            .iter()
            .map(|(path, found)| Searched { path: mask.path(path), found: *found });
        let [on_version, on_model] = [loadout.version_doubt(), loadout.model_doubt()]
            .map(|doubt| doubt.map(|sentence| mask.line(&sentence)));
        let on_named_model = on_model.clone().filter(|_| loadout.config.model.name.is_some());
        Self {
            name: profile.name.into(),
            checked_against: match profile.evidence {
                Evidence::Recorded(version) => Some(version.into()),
                Evidence::Documents => None,
            },
            version: loadout
                .config
                .release
                .version
                .as_ref()
                .map(|version| mask.line(&version.to_string())),
            model: loadout.config.model.name.as_ref().map(|name| mask.line(name)),
            token_basis: loadout.config.basis(),
            assumptions: on_version.iter().chain(&on_model).cloned().collect(),
            unusual_assumptions: on_version.into_iter().chain(on_named_model).collect(),
            blind_spots: profile.blind_spots.iter().map(|spot| (*spot).into()).collect(),
            refuses_to_start: setup.refusal.is_some(),
            servers: (servers > 0 || unknown == 0).then_some(servers),
            missing: if is_launched { unlisted } else { servers },
            unknown,
            tools: cost.map(|cost| cost.tools),
            tokens: cost.map(|cost| cost.up_front),
            o200k_tokens: cost.map(|cost| cost.o200k_up_front),
            definition_tokens: cost.map(|cost| cost.definitions),
            tokens_if_all_loaded: cost.map(|cost| cost.if_all_loaded),
            load: load.collect(),
            started_in_empty_folder: loadout.used_empty_folder,
            notes: setup.notes.iter().map(|note| mask.line(note)).collect(),
            searched: searched.collect(),
            present: Some(loadout.config.is_present),
            remembered,
        }
    }
}

impl Load {
    pub fn new(loadout: &Loadout, tool: &Offered, cost: Cost, mask: &Mask) -> Self {
        Self {
            server: mask.line(&loadout.members[tool.server].name),
            tool: mask.line(tool_name(loadout.definition(tool))),
            exposed_as: mask.line(&tool.exposed_as),
            deferred: matches!(tool.fate, Fate::Deferred { .. }),
            tokens: cost.up_front,
            tokens_if_loaded: cost.if_all_loaded,
        }
    }
}
