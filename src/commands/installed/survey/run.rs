//! Audits every project of a user, or every user of a machine. It starts nothing.

use std::collections::BTreeSet;
use std::path::PathBuf;

use harnesses::host::{Cache, Env};
use harnesses::{Harness, Host};

use crate::audit::users::{self, User};
use crate::audit::{Audit, Request};
use crate::base::error::Result;
use crate::base::redact::Mask;
use crate::judge::evaluate;
use crate::judge::policy::Policy;
use crate::report::installed::Installed;

pub struct SurveyOptions<'a> {
    pub request: Request,
    pub policy: &'a Policy,
    pub machine_id: Option<&'a str>,
    pub all_projects: bool,
}

impl SurveyOptions<'_> {
    pub fn all_users(&self, machine: &Host) -> Result<Vec<Installed>> {
        let request = Request { variables_known: false, ..self.request.clone() };
        let options = SurveyOptions { request, ..*self };
        let mut reports = Vec::new();
        for user in users::all(machine)? {
            let own = users::as_user(&user, || options.one_user(&host_of(&user, machine)))??;
            for mut report in own {
                report.machine.user = Mask::default().line(&user.name);
                reports.push(report);
            }
        }
        Ok(reports)
    }

    pub fn one_user(&self, host: &Host) -> Result<Vec<Installed>> {
        let host = &Host { cache: Some(Cache::default()), ..host.clone() };
        let asked = if self.all_projects { &self.request.harnesses[..] } else { &[] };
        let mut projects = known_projects(host, asked);
        projects.insert(host.cwd.clone());
        projects.into_iter().map(|cwd| self.audit(Host { cwd, ..host.clone() })).collect()
    }

    /// Each audit has its own mask. A shared one would reveal one user's secrets by what it blanks
    /// out in another user's report.
    fn audit(&self, host: Host) -> Result<Installed> {
        let mut mask = Mask::default();
        let audit = Audit::run(host, self.request.clone(), &mut mask)?;
        let evaluation = evaluate::audit(&audit, self.policy, &mask);
        Ok(Installed::new(&audit, evaluation, self.machine_id, &mask))
    }
}

/// A session in the user's home folder, with none of the caller's variables.
fn host_of(user: &User, machine: &Host) -> Host {
    let mut env = Env::new(machine.os);
    env.set("HOME", &user.home.to_string_lossy());
    Host {
        home: user.home.clone(),
        cwd: user.home.clone(),
        env,
        own_home: false,
        ..machine.clone()
    }
}

/// The folders that still exist, of those that the harnesses' own state lists.
fn known_projects(host: &Host, harnesses: &[&'static dyn Harness]) -> BTreeSet<PathBuf> {
    let known = harnesses.iter().flat_map(|harness| harness.known_projects(&host.for_one_audit()));
    let existing = known.filter(|folder| folder.has_root() && host.is_dir(folder));
    existing.map(|folder| host.files.real_path(&folder)).collect()
}
