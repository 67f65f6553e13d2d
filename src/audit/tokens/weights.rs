//! Written by `bench/calibrate.py`.

use super::estimate::{Calibration, Weights};

pub const CLAUDE_3: Calibration = Calibration {
    text: Weights {
        o200k_token: 0.974,
        lower_case: 0.000,
        upper_case: 0.272,
        punctuation: 0.284,
        wide: 0.415,
    },
    name: Weights {
        o200k_token: 0.481,
        lower_case: 0.176,
        upper_case: 0.546,
        punctuation: 0.307,
        wide: 0.000,
    },
    fixed_token: 1.135,
};

pub const CLAUDE_4_7: Calibration = Calibration {
    text: Weights {
        o200k_token: 0.783,
        lower_case: 0.153,
        upper_case: 0.646,
        punctuation: 0.567,
        wide: 0.532,
    },
    name: Weights {
        o200k_token: 0.533,
        lower_case: 0.360,
        upper_case: 0.450,
        punctuation: 0.105,
        wide: 0.000,
    },
    fixed_token: 1.552,
};

pub const GEMINI: Calibration = Calibration {
    text: Weights {
        o200k_token: 0.853,
        lower_case: 0.015,
        upper_case: 0.264,
        punctuation: 0.477,
        wide: 0.000,
    },
    name: Weights {
        o200k_token: 0.815,
        lower_case: 0.029,
        upper_case: 0.299,
        punctuation: 0.383,
        wide: 0.000,
    },
    fixed_token: 1.055,
};
