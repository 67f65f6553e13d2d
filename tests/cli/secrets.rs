//! No output holds a secret, harmless text is left alone, and foreign text stays text.

mod arguments;
#[cfg(unix)]
mod files;
mod forms;
mod leaks;
mod markup;
mod mask;
mod ordinary;
mod outputs;
mod planted;

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
