//! Reads a machine in the order in which a session starts.

use super::environment::Environment;
use super::places::Places;
use super::session::ClaudeSession;
use super::settings::Settings;
use super::state::StateFile;
use super::trust::Trust;
use super::{misplaced, servers};
use crate::reading::Reading;

/// Everything that a session reads before it looks at a server.
pub struct Config {
    pub places: Places,
    pub state: StateFile,
    pub trust: Trust,
    pub settings: Settings,
    pub environment: Environment,
}

pub fn session(reading: &mut Reading) -> ClaudeSession {
    let places = Places::of(reading.host);
    let state = StateFile::read(reading, &places);
    let trust = Trust::read(reading, &places, &state);
    let settings = Settings::read(reading, &places, &state);
    let environment = Environment::read(reading, &state, &settings);
    let config = Config { places, state, trust, settings, environment };

    let candidates = servers::decide(reading, &config);
    let mut session = ClaudeSession::new(reading.host, &config);
    reading.setup.notes.extend(session.deferral.note());
    for candidate in candidates {
        session.servers.insert(reading.add(candidate.entry), candidate.options);
    }
    misplaced::find_files(reading, &config.places);
    session
}
