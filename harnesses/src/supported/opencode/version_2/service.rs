//! The background service, which reads the config and starts the servers for every session.

use std::path::PathBuf;

use super::places::global_folder;
use crate::document::{Dialect, Syntax};
use crate::host::Host;
use crate::reading::Reading;

pub struct Service {
    /// The machine with the variables that the service has.
    pub host: Host,
    /// The file that adds variables, if it adds any.
    pub variables_file: Option<PathBuf>,
}

impl Service {
    pub fn read(reading: &mut Reading) -> Self {
        let mut service = Self { host: reading.host.clone(), variables_file: None };
        let file = global_folder(reading.host).join("service.json");
        let Some(settings) = reading.side_settings(&file, Syntax::Json(Dialect::STRICT)) else {
            return service;
        };
        if let Some(password) = settings.text("password") {
            reading.remember("password", password);
        }
        // The service must stay where its clients look for it.
        for (name, value) in settings.pairs_of("env").filter(|(name, _)| *name != "XDG_STATE_HOME")
        {
            reading.remember(name, value);
            service.host.env.set(name, value);
            service.variables_file = Some(file.clone());
        }
        service
    }
}
