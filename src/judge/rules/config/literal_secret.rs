use harnesses::model::written::{Field, Setting};
use secrecy::ExposeSecret;

use super::secrets::{self, Secret};
use super::subject::place;
use super::{Subject, variable_name};
use crate::audit::files::Token;
use crate::base::redact::shapes;
use crate::judge::rule::{Finding, Needs, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "literal-secret",
    severity: Severity::High,
    needs: Needs::Files,
    what: "A credential is written out in an entry: in `env`, a header, an argument, a URL, a \
        connection string, OAuth settings or a placeholder's default. It is found by its known \
        shape, the name it stands under, or its randomness. High in a project's file, and in a \
        file that other users may read; else low. `check` also reports a known shape anywhere \
        else in a file, as in a comment.",
    why: "Everyone who can read the file, or the repository's history, has the credential.",
    example: r#""env": {"NOTES_TOKEN": "<the token itself>"}"#,
    fix: "Revoke it if it was shared, and take it from an environment variable.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let is_shared = subject.shared_places();
    let mut findings = Vec::new();
    let mut elsewhere: Vec<&Token> = subject.tokens.iter().collect();
    for entry in &subject.setup.entries {
        let secrets = secrets::in_definition(&entry.written).into_iter();
        // Text from a variable is not stored anywhere.
        for secret in secrets.filter(|secret| secret.setting.at.path.has_root()) {
            leave_out_own(&mut elsewhere, secret.setting);
            let shared = is_shared(&secret.setting.at);
            findings.push(finding(subject, &entry.name, &secret, shared).entry(entry));
        }
    }
    findings.extend(elsewhere.into_iter().map(|Token { at, kind, .. }| {
        let message = format!("the file holds {kind}, which everyone with the repository can read");
        RULE.finding(message, "Revoke it if it was ever pushed, and take it out of the file").at(at)
    }));
    findings
}

/// Removes the tokens that stand in `setting`, which has a finding of its own.
fn leave_out_own(tokens: &mut Vec<&Token>, setting: &Setting) {
    for (_, range) in shapes::find(setting.text()) {
        // The file's text has its escapes, so only the start is sure to be the same.
        let start = setting.text()[range].split(['\n', '/']).next().unwrap_or_default();
        let is_own = |token: &&Token| {
            token.at >= setting.at && token.text.expose_secret().starts_with(start)
        };
        if let Some(index) = tokens.iter().position(is_own) {
            tokens.remove(index);
        }
    }
}

fn finding(subject: &Subject, server: &str, secret: &Secret, shared: bool) -> Finding {
    let Secret { setting, kind, name } = secret;
    let place = name.as_ref().map_or_else(|| place(setting), |name| format!("`{name}`"));
    let advice = subject.harness.variable_advice(setting, &variable(server, secret));
    let mode = || subject.host.and_then(|host| host.files.metadata(&setting.at.path).ok()?.mode);
    let (severity, exposure, first) = if shared {
        let first = "Revoke it if it was ever pushed, and";
        (Severity::High, "everyone with the repository can read", first)
    } else if mode().is_some_and(|mode| mode & 0o044 != 0) {
        (Severity::High, "the file's mode lets other users read", "Run `chmod 600` on the file, or")
    } else {
        (Severity::Low, "any copy of this file gives away", "To keep it out of the file,")
    };
    let message = format!("{place} holds {kind}, which {exposure}");
    RULE.finding(message, format!("{first} {advice}")).severity(severity).at(&setting.at)
}

fn variable(server: &str, secret: &Secret) -> String {
    let own_key = &secret.setting.name;
    let label = match (secret.name.as_deref(), secret.setting.field) {
        (Some(name), _) => name,
        (None, Field::Env) => return own_key.clone(),
        (None, Field::Header | Field::Other) => own_key,
        (None, _) if secret.kind == secrets::PASSWORD => "password",
        (None, _) => "token",
    };
    variable_name::suggest(server, label)
}
