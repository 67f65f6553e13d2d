//! What a session keeps of its configuration.

use indexmap::IndexMap;

use super::agents::DefaultAgent;
use super::layer::Layer;
use super::servers::Server;
use super::settings::Settings;
use super::{edits, tools};
use crate::harness::Session;
use crate::host::Os;
use crate::model::edit::{Edit, Trim};
use crate::model::entry::Entry;
use crate::model::offer::{Connected, Offer};
use crate::reading::Reading;
use crate::supported::opencode::state;
use crate::supported::opencode::tools::wire::Provider;

#[derive(Default)]
pub struct OpenCode2Session {
    /// Lowest precedence first.
    pub layers: Vec<Layer>,
    /// The index of the user's own file, which may not exist yet.
    pub user_layer: usize,
    /// The servers that load, by name.
    pub servers: IndexMap<String, Server>,
    /// The name of each entry, whether or not it loads, by its id.
    pub entry_names: Vec<String>,
    pub provider: Provider,
    pub ignores_case: bool,
    model: Option<String>,
}

impl OpenCode2Session {
    pub fn new(
        reading: &mut Reading,
        layers: Vec<Layer>,
        user_layer: usize,
        servers: IndexMap<String, Server>,
    ) -> Self {
        let mut session = Self {
            layers,
            user_layer,
            servers,
            entry_names: reading.setup.entries.iter().map(|entry| entry.name.clone()).collect(),
            ignores_case: reading.host.os == Os::Windows,
            ..Self::default()
        };
        let configured = session.agent().model.map(str::to_owned);
        session.model = configured.or_else(|| state::recent_model(reading));
        if let Some(model) = &session.model {
            let id = model.split('/').next().unwrap_or_default();
            let mut tables = session.layers.iter().filter_map(|layer| layer.root.get("provider"));
            session.provider =
                Provider::of(model, tables.rfind(|table| table.find(&[id, "npm"]).is_some()));
        }
        session
    }

    pub fn agent(&self) -> DefaultAgent<'_> {
        let settings: Vec<&Settings> = self.layers.iter().map(|layer| &layer.settings).collect();
        DefaultAgent::of(&settings, self.ignores_case)
    }

    /// Whether the server's own entry leaves its tools in code mode.
    pub fn wants_code_mode(&self, connected: &Connected) -> bool {
        let server = connected.entry.and_then(|id| self.servers.get(self.entry_names.get(id)?));
        server.is_none_or(|server| server.code_mode.unwrap_or(!server.has_own_code_mode))
    }
}

impl Session for OpenCode2Session {
    fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    fn offer(&self, servers: &[Connected]) -> Offer {
        tools::offer(self, servers)
    }

    fn edits(&self, entries: &[Entry], trim: &Trim) -> Vec<Edit> {
        edits::plan(self, entries, trim)
    }
}
