//! The marketplaces that a user has added, and what each lists.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::CATALOGUE;
use crate::document::{Diagnostic, Node};
use crate::model::entry::{State, Stop};
use crate::reading::Reading;
use crate::supported::claude_code::JSON;

pub struct Marketplaces {
    known: Option<Node>,
    known_file: PathBuf,
    /// Some list hundreds of plugins, so each is read once.
    catalogues: HashMap<String, (PathBuf, Option<Node>)>,
}

pub struct Listing {
    pub item: Node,
    /// Set for a plugin that is read where its marketplace lies, and needs no installing.
    pub in_place: Option<PathBuf>,
}

impl Marketplaces {
    pub fn read(reading: &mut Reading, plugins_folder: &Path) -> Self {
        let known_file = plugins_folder.join("known_marketplaces.json");
        Self {
            known: reading.load_sound(&known_file, JSON),
            known_file,
            catalogues: HashMap::new(),
        }
    }

    /// `id` is `plugin@marketplace`.
    pub fn look_up(&mut self, reading: &mut Reading, id: &str) -> Result<Listing, Stop> {
        let (plugin, name) = id.rsplit_once('@').unwrap_or((id, ""));
        let known = self.known.as_ref().and_then(|known| known.get(name));
        let Some((known, location)) = known.zip(known.and_then(|it| it.text("installLocation")))
        else {
            let reason =
                Diagnostic::explanation(format!("its plugin's marketplace `{name}` is not known"))
                    .fix("Add the marketplace with `claude plugin marketplace add`");
            return Err(reading.doubt(&self.known_file).unwrap_or(State::Invalid.because(reason)));
        };
        let location = reading.host.resolve(location);
        let (file, catalogue) = self.catalogues.entry(name.to_owned()).or_insert_with(|| {
            let file = if reading.host.is_file(&location) {
                location.clone()
            } else {
                location.join(CATALOGUE)
            };
            let catalogue = reading.load_sound(&file, JSON);
            (file, catalogue)
        });
        let mut items = catalogue.iter().flat_map(|it| it.items_of("plugins"));
        let Some(item) = items.find(|item| item.text("name") == Some(plugin)) else {
            let reason = Diagnostic::explanation(format!(
                "the marketplace `{name}` does not list its plugin"
            ))
            .at(&known.at)
            .fix(format!("Run `claude plugin marketplace update {name}`"));
            return Err(reading.doubt(file).unwrap_or(State::Invalid.because(reason)));
        };
        let is_local = known.get("source").and_then(|it| it.text("source")) == Some("directory");
        let in_place = item.text("source").filter(|_| is_local).map(|it| location.join(it));
        Ok(Listing { item: item.clone(), in_place })
    }
}
