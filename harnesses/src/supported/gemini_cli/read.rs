//! Reads a machine in the order in which a session starts.

use super::environment::Environment;
use super::places::Places;
use super::plugins::{self, Extension};
use super::policy::Gates;
use super::servers::{self, Resolver};
use super::session::GeminiSession;
use super::settings::{Layer, Settings};
use super::tools::filter::Exclusions;
use super::tools::permissions::Policy;
use super::trust::Trust;
use super::{definition, edits, misplaced};
use crate::model::entry::Stop;
use crate::reading::Reading;

pub fn session(reading: &mut Reading) -> GeminiSession {
    let places = Places::of(reading.host);
    let (mut settings, workspace) = Settings::load(reading, &places);
    let trust = Trust::decide(reading, &places, &settings);
    match (workspace, trust.stop()) {
        (Some(layer), None) => settings.insert(layer),
        (Some(layer), Some(stop)) => add_untrusted(reading, &layer, stop),
        (None, _) => {}
    }
    let environment = Environment::load(reading, &places, &mut settings);
    let trust = trust.review(reading, &places, &settings);
    let extensions = plugins::load(reading, &places, &settings);
    let gates = Gates::load(reading, &places, &settings);

    let general_stop = trust.stop().or(settings.doubt.as_ref());
    let tools =
        Resolver::new(reading, &environment, &gates, general_stop).add_all(&settings, &extensions);
    misplaced::find_files(reading, &places);
    gates.report_unmatched(reading, &places);

    let active: Vec<&Extension> = extensions.iter().filter(|it| it.stop.is_none()).collect();
    GeminiSession {
        exclusions: Exclusions::of(&settings, &active),
        policy: Policy::load(reading, &places, &settings, &active, &tools.trusted),
        user_file: edits::UserFile::of(&places, &settings),
        tools,
    }
}

fn add_untrusted(reading: &mut Reading, layer: &Layer, stop: &Stop) {
    for (name, definition, _) in servers::definitions(layer) {
        definition::review(reading, name, &definition, false);
        if !definition::is_fragment(&definition) {
            // Not `report`: even an entry that would crash the program is harmless until trusted.
            reading.setup.problems.extend(definition::fault(name, &definition));
        }
    }
    servers::add_stopped(reading, layer, stop);
}
