//! Reads the configuration in the order in which a session starts, and keeps what acts on tools.

use std::path::PathBuf;

use super::environment::Environment;
use super::misplaced;
use super::places::{Places, SETTINGS};
use super::plugins::{self, Extension};
use super::policy::{EXCLUDED, ServerPolicy};
use super::servers::Resolver;
use super::settings::{Layer, Level, Settings};
use super::tools::ToolRules;
use super::tools::filter::EXCLUDED_TOOLS;
use super::trust::Trust;
use crate::document::Node;
use crate::harness::Session;
use crate::model::edit::{Edit, Edits, Trim};
use crate::model::entry::{Entry, Stop};
use crate::model::offer::{Connected, Offer};
use crate::reading::Reading;

#[derive(Default)]
pub struct GeminiSession {
    tools: ToolRules,
    user_file: PathBuf,
    user_settings: Option<Node>,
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
            user_file: places.home.join(SETTINGS),
            user_settings: settings.written(Level::User, &[]).cloned(),
        }
    }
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
    fn offer(&self, servers: &[Connected]) -> Offer {
        self.tools.offer(servers)
    }

    /// Extends two lists in the user's settings. Both add up across files and reach servers of
    /// every scope, whereas a partial entry in `mcpServers` would replace the server that it names.
    /// Gemini CLI defers nothing, so `trim.defer` changes nothing.
    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        let list = |keys| self.user_settings.as_ref()?.find(keys);
        let listed = |keys| list(keys).into_iter().flat_map(Node::strings);
        let servers = trim.servers(entries).map(|(_, entry)| entry.name.as_str());
        let mut edits = Edits::default();
        edits.extend(&self.user_file, EXCLUDED, listed(EXCLUDED), servers);
        edits.extend(&self.user_file, EXCLUDED_TOOLS, listed(EXCLUDED_TOOLS), trim.exposed_names());
        edits.finish()
    }
}
