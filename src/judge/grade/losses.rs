//! What the recorded harnesses cut or drop of a server with their default settings. It lowers the
//! grade, whichever harnesses a machine has.

use std::collections::HashMap;

use harnesses::harness::Evidence;
use harnesses::model::offer::{Catalogue, Connected};

use super::lint::DEFAULT_SERVER_NAME;
use crate::judge::definition::tool::label;
use crate::judge::rule::Finding;
use crate::judge::rules::compatibility::{self, Exposure};

/// No harness cuts a definition this small. Most are, and need not be put to every harness.
const SMALL_TOKENS: usize = 250;

/// The worst loss of each tool, by its index. The key `None` stands for the instructions. `tokens`
/// has the size of each tool.
pub fn worst_by_tool(catalogue: &Catalogue, tokens: &[usize]) -> HashMap<Option<usize>, Finding> {
    let at_risk = |index: &usize| {
        tokens[*index] > SMALL_TOKENS || !harnesses::is_well_formed(&catalogue.tools[*index])
    };
    let indexes: Vec<usize> = (0..tokens.len()).filter(at_risk).collect();
    let tools: Vec<_> = indexes.iter().map(|index| catalogue.tools[*index].clone()).collect();
    let labels = tools.iter().enumerate().map(|(index, tool)| label(tool, index));
    let index_of: HashMap<String, usize> = labels.zip(indexes).collect();
    let instructions = catalogue.instructions.clone();
    let catalogue =
        Catalogue { first_page: tools.len(), tools, instructions, ..Catalogue::default() };
    let mut worst = HashMap::new();
    if catalogue.tools.is_empty() && catalogue.instructions.is_none() {
        return worst;
    }
    let servers = [Connected { entry: None, name: DEFAULT_SERVER_NAME, catalogue: &catalogue }];
    for harness in harnesses::all() {
        let profile = harness.profile();
        if profile.evidence == Evidence::Documents {
            continue;
        }
        let offer = harness.default_session().offer(&servers);
        let found =
            compatibility::in_session(&Exposure { profile, servers: &servers, offer: &offer });
        for loss in found.into_iter().filter(|finding| finding.is_of(compatibility::LOSSES)) {
            let tool = loss.tool.as_ref().and_then(|name| index_of.get(name)).copied();
            if worst.get(&tool).is_none_or(|known: &Finding| known.severity < loss.severity) {
                worst.insert(tool, loss);
            }
        }
    }
    worst
}
