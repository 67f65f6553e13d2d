//! The marketplaces that a user has added, and what each lists.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::document::{Diagnostic, Node};
use crate::model::entry::{State, Stop};
use crate::reading::Reading;
use crate::supported::claude_code::profile::{JSON, MARKETPLACE};

pub struct Marketplaces {
    /// The content of `known_file`.
    known: Option<Node>,
    known_file: PathBuf,
    /// By marketplace name. Some list hundreds of plugins, so each is read once.
    catalogues: HashMap<String, Option<Node>>,
}

pub struct MarketplaceItem {
    pub item: Node,
    /// Set for a plugin that is read where its marketplace lies, and needs no installing.
    pub in_place: Option<PathBuf>,
}

impl Marketplaces {
    pub fn read(reading: &mut Reading, plugins_folder: &Path) -> Self {
        let known_file = plugins_folder.join("known_marketplaces.json");
        let known = reading.load_valid(&known_file, JSON);
        Self { known, known_file, catalogues: HashMap::new() }
    }

    /// `id` is `plugin@marketplace`.
    pub fn look_up(&mut self, reading: &mut Reading, id: &str) -> Result<MarketplaceItem, Stop> {
        let (plugin, name) = id.rsplit_once('@').unwrap_or((id, ""));
        let known = self.known.as_ref().and_then(|known| known.get(name));
        let location = known.and_then(|marketplace| marketplace.text("installLocation"));
        let Some((known, location)) = known.zip(location) else {
            let text = format!("its plugin's marketplace `{name}` is not known");
            let fix = "Add the marketplace with `claude plugin marketplace add`";
            let stop = State::Invalid.because(Diagnostic::explanation(text).fix(fix));
            return Err(reading.stop_if_unreadable(&self.known_file).unwrap_or(stop));
        };
        let location = reading.host.resolve(location);
        let is_file = reading.host.is_file(&location);
        let file = if is_file { location.clone() } else { location.join(MARKETPLACE) };
        let cached = self.catalogues.entry(name.to_owned());
        let catalogue = cached.or_insert_with(|| reading.load_valid(&file, JSON));
        let mut items = catalogue.iter().flat_map(|root| root.items_of("plugins"));
        let Some(item) = items.find(|item| item.text("name") == Some(plugin)) else {
            let text = format!("the marketplace `{name}` does not list its plugin");
            let fix = format!("Run `claude plugin marketplace update {name}`");
            let reason = Diagnostic::explanation(text).at(&known.at).fix(fix);
            return Err(reading
                .stop_if_unreadable(&file)
                .unwrap_or(State::Invalid.because(reason)));
        };
        let is_local =
            known.get("source").and_then(|node| node.text("source")) == Some("directory");
        let in_place = item.text("source").filter(|_| is_local).map(|path| location.join(path));
        Ok(MarketplaceItem { item: item.clone(), in_place })
    }
}
