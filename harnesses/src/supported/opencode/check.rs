//! Judges one committed file alone.

use std::path::Path;

use super::{misplaced, places, read};
use crate::model::entry::Scope;
use crate::reading::Reading;

pub fn file(reading: &mut Reading, file: &Path) {
    if places::is_config_file(file) {
        read::alone(reading, file);
    } else {
        misplaced::report_file(reading, file, Scope::Project);
    }
}
