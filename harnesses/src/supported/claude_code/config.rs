//! Everything that a session reads before it looks at a server.

use super::environment::Environment;
use super::places::Places;
use super::settings::Settings;
use super::state::{StateFile, Trust};
use crate::reading::Reading;

pub struct StartupConfig {
    pub places: Places,
    pub state: StateFile,
    pub trust: Trust,
    pub settings: Settings,
    pub environment: Environment,
}

impl StartupConfig {
    pub fn read(reading: &mut Reading) -> Self {
        let places = Places::of(reading.host);
        let state = StateFile::read(reading, &places);
        let trust = Trust::read(reading, &places, &state);
        let settings = Settings::read(reading, &places, &state);
        let environment = Environment::read(reading, &state, &settings);
        Self { places, state, trust, settings, environment }
    }
}
