//! Finds the plugins on a machine, and whether each is on.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::marketplaces::Marketplaces;
use crate::document::{Diagnostic, Node};
use crate::host::{Host, normalize};
use crate::model::entry::{State, Stop};
use crate::reading::Reading;
use crate::supported::claude_code::config::StartupConfig;
use crate::supported::claude_code::places::Places;
use crate::supported::claude_code::profile::{JSON, MANIFEST};

/// The end of the id of a plugin in a `skills` folder, which has no marketplace.
const SKILLS: &str = "@skills-dir";

pub struct InstalledPlugin {
    /// `name@marketplace`
    pub id: String,
    pub folder: PathBuf,
    /// Its item in the marketplace's catalogue.
    pub listing: Option<Node>,
    pub stop: Option<Stop>,
    pub shaped_by_project: bool,
    /// It lies in the project, so its servers need approval like those of `.mcp.json`.
    pub needs_approval: bool,
}

impl InstalledPlugin {
    /// A plugin that is on or off as `enabledPlugins` says.
    fn new(config: &StartupConfig, id: &str, folder: &Path) -> Self {
        let switch = config.settings.highest(&["enabledPlugins", id]);
        let fix = format!("Run `claude plugin enable {id}`");
        let stop = match switch {
            Some((_, flag)) if flag.as_bool() == Some(true) => None,
            Some((_, flag)) => Some(Stop::plugin_off(id, &flag.at, fix)),
            None if id.ends_with(SKILLS) => None,
            None if config.settings.unreadable.is_some() => config.settings.unreadable.clone(),
            None => {
                let reason =
                    Diagnostic::explanation("its plugin is installed but not in `enabledPlugins`");
                Some(State::Disabled.because(reason.fix(fix)))
            }
        };
        Self {
            id: id.to_owned(),
            folder: normalize(folder),
            listing: None,
            stop,
            shaped_by_project: switch.is_some_and(|(layer, _)| layer.from_project),
            needs_approval: false,
        }
    }

    pub fn name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    pub fn is_from_marketplace(&self) -> bool {
        !self.id.ends_with(SKILLS)
    }

    pub fn data_folder(&self, host: &Host, places: &Places) -> PathBuf {
        let name = self.id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        plugins_folder(host, places).join("data").join(name)
    }
}

fn plugins_folder(host: &Host, places: &Places) -> PathBuf {
    let moved = host.config_path("CLAUDE_CODE_PLUGIN_CACHE_DIR");
    moved.unwrap_or_else(|| places.config_dir.join("plugins"))
}

pub fn all(reading: &mut Reading, config: &StartupConfig) -> Vec<InstalledPlugin> {
    let (host, places) = (reading.host, &config.places);
    let mut plugins = from_marketplaces(reading, config);
    let (own, project) = (places.config_dir.join("skills"), host.cwd.join(".claude/skills"));
    plugins.extend(in_skills_folder(reading, config, &own));
    if project != own {
        for plugin in in_skills_folder(reading, config, &project) {
            plugins.push(InstalledPlugin {
                needs_approval: true,
                shaped_by_project: true,
                ..plugin
            });
        }
    }
    for plugin in &mut plugins {
        plugin.shaped_by_project |= places.in_project(host, &plugin.folder);
    }
    plugins
}

fn in_skills_folder(
    reading: &mut Reading,
    config: &StartupConfig,
    skills: &Path,
) -> Vec<InstalledPlugin> {
    let folders = reading.list(skills).into_iter();
    let plugin = |folder: PathBuf| {
        let manifest = reading.load_if_present(&folder.join(MANIFEST), JSON)?;
        let name = manifest.root.text("name").or(folder.file_name()?.to_str())?;
        Some(InstalledPlugin::new(config, &format!("{name}{SKILLS}"), &folder))
    };
    folders.filter_map(plugin).collect()
}

fn from_marketplaces(reading: &mut Reading, config: &StartupConfig) -> Vec<InstalledPlugin> {
    let folder = plugins_folder(reading.host, &config.places);
    let registry = reading.load_valid(&folder.join("installed_plugins.json"), JSON);
    let installed = registry.as_ref().and_then(|root| root.get("plugins"));
    let mut marketplaces = Marketplaces::read(reading, &folder);
    let tables = config.settings.values(&["enabledPlugins"]).map(|(_, table)| table);
    let ids: IndexSet<&str> =
        tables.chain(installed).flat_map(Node::members).map(|(id, _)| id).collect();
    let look_up = |id: &str| {
        let listing = marketplaces.look_up(reading, id);
        let in_place = listing.as_ref().ok().and_then(|item| item.in_place.as_deref());
        let mut plugin = match in_place {
            Some(folder) => InstalledPlugin::new(config, id, folder),
            None => from_records(reading.host, config, id, installed?.get(id)?)?,
        };
        match listing {
            Ok(listing) => plugin.listing = Some(listing.item),
            Err(stop) => _ = plugin.stop.get_or_insert(stop),
        }
        Some(plugin)
    };
    ids.into_iter().filter_map(look_up).collect()
}

/// The first installation record that applies to this project gives the plugin's folder.
fn from_records(
    host: &Host,
    config: &StartupConfig,
    id: &str,
    records: &Node,
) -> Option<InstalledPlugin> {
    let records = records.one_or_many();
    let is_here =
        |stored| [&host.cwd, &config.places.root].iter().any(|here| host.same_path(stored, here));
    let applying = records.iter().find(|record| {
        matches!(record.text("scope"), None | Some("user" | "managed"))
            || record.text("projectPath").is_some_and(is_here)
    });
    let record = applying.or(records.first())?;
    let mut plugin = InstalledPlugin::new(config, id, &host.resolve(record.text("installPath")?));
    if applying.is_none() {
        let reason = Diagnostic::explanation("its plugin is installed only for another project")
            .at(&record.at)
            .fix(format!("Run `claude plugin install {id}`"));
        plugin.stop.get_or_insert(State::Disabled.because(reason));
    }
    Some(plugin)
}
