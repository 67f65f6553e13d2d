//! A set of environment variables. Any value may be a secret.

use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};

use super::Os;

#[derive(Clone, Debug)]
pub struct Env {
    os: Os,
    /// By the name as the system compares it, with the name as written.
    variables: BTreeMap<String, (String, SecretString)>,
}

impl Env {
    pub fn new(os: Os) -> Self {
        Self { os, variables: BTreeMap::new() }
    }

    /// A name as the system compares it.
    pub(crate) fn key(&self, name: &str) -> String {
        if self.os == Os::Windows { name.to_uppercase() } else { name.to_owned() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(&self.key(name)).map(|(_, value)| value.expose_secret())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(self.key(name), (name.to_owned(), value.into()));
    }

    pub fn remove(&mut self, name: &str) {
        self.variables.remove(&self.key(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.values().map(|(name, value)| (name.as_str(), value.expose_secret()))
    }

    /// Those of `names`, which spaces part, that are set.
    pub(crate) fn only(&self, names: &str) -> Self {
        let mut kept = Self::new(self.os);
        kept.extend(names.split(' ').filter_map(|name| Some((name, self.get(name)?))));
        kept
    }

    /// What the MCP library for JavaScript hands to every server.
    pub(crate) fn basics(&self) -> Self {
        let unix = "HOME LOGNAME PATH SHELL TERM USER";
        let windows = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE \
            PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE";
        self.only(self.os.pick(unix, unix, windows))
    }

    /// The variables for which `keep(name, value)` holds.
    pub fn filtered(&self, keep: impl Fn(&str, &str) -> bool) -> Self {
        let mut kept = Self::new(self.os);
        kept.extend(self.iter().filter(|(name, value)| keep(name, value)));
        kept
    }
}

impl<N: AsRef<str>, V: AsRef<str>> Extend<(N, V)> for Env {
    fn extend<I: IntoIterator<Item = (N, V)>>(&mut self, variables: I) {
        for (name, value) in variables {
            self.set(name.as_ref(), value.as_ref());
        }
    }
}

impl PartialEq for Env {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
