//! Which release of a harness is installed, and which reader stands for it.

mod installed;

pub use semver::Version;

use crate::harness::{Evidence, Harness};
use crate::host::Host;

/// How a harness's command is installed.
#[derive(Clone, Copy)]
pub struct Program {
    pub command: &'static str,
    /// The npm packages that provide the command, in any release.
    pub packages: &'static [&'static str],
}

pub struct Release {
    /// The reader whose recorded major version is nearest to the installed one.
    pub harness: &'static dyn Harness,
    /// `None` if no file tells.
    pub version: Option<Version>,
}

impl Release {
    /// `first` is an item of [`all`](crate::all). It is also the choice if no version is found.
    pub fn find(first: &'static dyn Harness, host: &Host) -> Self {
        let readers = || std::iter::successors(Some(first), |harness| harness.successor());
        let version = first.profile().program.and_then(|program| installed::version(host, program));
        let version =
            version.or_else(|| readers().find_map(|reader| reader.last_run_version(host)));
        let nearest = version.as_ref().and_then(|version| {
            readers()
                .min_by_key(|reader| recorded(*reader).map(|it| it.major.abs_diff(version.major)))
        });
        Self { harness: nearest.unwrap_or(first), version }
    }

    /// Why the recordings may not hold for this machine, as a sentence.
    pub fn doubt(&self) -> Option<String> {
        let (name, modelled) = (self.harness.profile().name, recorded(self.harness)?);
        match &self.version {
            Some(version) => (version.major != modelled.major).then(|| {
                format!("Version {version} was never recorded, so it is read as {modelled}, the nearest.")
            }),
            None => recorded(self.harness.successor()?).map(|next| {
                format!(
                    "No file tells the installed version, so it is read as {modelled}. {name} {} gives \
                     other figures.",
                    next.major
                )
            }),
        }
    }
}

fn recorded(harness: &dyn Harness) -> Option<Version> {
    match harness.profile().evidence {
        Evidence::Recorded(version) => Version::parse(version).ok(),
        Evidence::Documents => None,
    }
}
