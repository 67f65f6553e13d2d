//! Reads the configuration in the order in which a session starts, and keeps what acts on tools.

use super::edits::TrimPlanner;
use super::environment::Environment;
use super::misplaced;
use super::places::{Places, SETTINGS};
use super::plugins::{self, Extension};
use super::policy::ServerPolicy;
use super::servers::Resolver;
use super::settings::{Layer, Settings};
use super::tools::ToolRules;
use super::trust::Trust;
use crate::harness::Session;
use crate::host::Host;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::{Entry, Stop};
use crate::model::offer::{Connected, Offer};
use crate::reading::Reading;

const MODEL_ALIASES: [&str; 4] = ["auto", "pro", "flash", "flash-lite"];

#[derive(Default)]
pub struct GeminiSession {
    tools: ToolRules,
    planner: TrimPlanner,
    model: Option<String>,
}

impl GeminiSession {
    pub fn read(reading: &mut Reading) -> Self {
        let places = Places::of(reading.host);
        let mut settings = Settings::load(reading, &places);
        let workspace = settings.load_workspace(reading, &places);
        let trust = Trust::decide(reading, &places, &settings);
        match (workspace, trust.stop()) {
            (Some(layer), None) => settings.insert(layer),
            (Some(layer), Some(stop)) => add_untrusted(reading, &layer, stop),
            (None, _) => {}
        }
        let environment = Environment::load(reading, &places, &mut settings);
        let trust = trust.recheck(reading, &places, &settings);
        let extensions = plugins::load(reading, &places, &settings);
        let policy = ServerPolicy::load(reading, &places, &settings);

        let session_stop = trust.stop().or(settings.unreadable.as_ref());
        let resolver = Resolver::new(reading, &environment, &policy, session_stop);
        let server_tools = resolver.add_all(&settings, &extensions);
        misplaced::report_unread_files(reading, &places);
        misplaced::add_parent_folders(reading, &places);
        policy.report_unmatched(reading, &places);

        let active: Vec<&Extension> = extensions.iter().filter(|it| it.stop.is_none()).collect();
        Self {
            tools: ToolRules::load(reading, &places, &settings, &active, server_tools),
            planner: TrimPlanner {
                user_file: places.home.join(SETTINGS),
                files: settings.layers.iter().map(|layer| layer.root.clone()).collect(),
            },
            model: chosen_model(reading.host, &environment, &settings),
        }
    }
}

/// Aliases such as `auto` and `flash` get the family's name, which tells their tokenizer.
fn chosen_model(host: &Host, environment: &Environment, settings: &Settings) -> Option<String> {
    let in_settings = || Some(settings.item(settings.highest(&["model", "name"])?)?.text);
    let in_variable =
        environment.all.get("GEMINI_MODEL").filter(|name| host.own_home && !name.is_empty());
    let name = in_variable.map(str::to_owned).or_else(in_settings)?;
    Some(if MODEL_ALIASES.contains(&name.as_str()) { format!("gemini-{name}") } else { name })
}

fn add_untrusted(reading: &mut Reading, layer: &Layer, stop: &Stop) {
    for server in layer.servers() {
        server.report_ignored(reading);
        if !server.is_partial() {
            // `report` would record a refusal to start, but an untrusted entry cannot cause one.
            reading.setup.problems.extend(server.fault());
        }
    }
    layer.add_halted(reading, stop);
}

impl Session for GeminiSession {
    fn model(&self) -> Option<&str> {
        self.model.as_deref().or(Some("gemini-auto"))
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        self.tools.offer(servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        self.planner.edits(entries, trim)
    }
}
