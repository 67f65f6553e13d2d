//! A set of environment variables. Any value may be a secret.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};

use super::Os;

#[derive(Clone, Debug)]
pub struct Env {
    os: Os,
    /// Keyed by [`Self::key`]. The values are shared, since each server inherits most of them.
    variables: BTreeMap<Arc<str>, Arc<Variable>>,
}

#[derive(Debug)]
struct Variable {
    /// As written.
    name: String,
    value: SecretString,
}

impl Env {
    pub fn new(os: Os) -> Self {
        Self { os, variables: BTreeMap::new() }
    }

    /// A name in the form in which the system compares it: Windows ignores case.
    pub(crate) fn key<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.os == Os::Windows { name.to_uppercase().into() } else { name.into() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(&*self.key(name)).map(|variable| variable.value.expose_secret())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let variable = Variable { name: name.to_owned(), value: value.into() };
        self.variables.insert(self.key(name).into(), Arc::new(variable));
    }

    /// Sets each variable of another set of the same system.
    pub(crate) fn set_all(&mut self, other: &Self) {
        self.variables
            .extend(other.variables.iter().map(|(key, variable)| (key.clone(), variable.clone())));
    }

    pub fn remove(&mut self, name: &str) {
        self.variables.remove(&*self.key(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables
            .values()
            .map(|variable| (variable.name.as_str(), variable.value.expose_secret()))
    }

    /// The variables that are named in `names`, a list separated by spaces.
    pub(crate) fn only(&self, names: &str) -> Self {
        let mut kept = Self::new(self.os);
        kept.extend(names.split_whitespace().filter_map(|name| Some((name, self.get(name)?))));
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
        let mut kept = self.clone();
        kept.variables.retain(|_, variable| keep(&variable.name, variable.value.expose_secret()));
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
