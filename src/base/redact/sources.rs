//! What the mask learns from, and which values count as secrets.

use harnesses::host::Env;
use harnesses::model::launch::{Process, Target};
use harnesses::model::placeholder::{self, Form};
use harnesses::model::written::{Field, Setting, Written};
use harnesses::reading::Setup;
use secrecy::ExposeSecret;

use super::embedded::{self, Clue, Embedded};
use super::{Mask, arguments, looks, shapes};

/// A longer unrecognised argument is taken for code or data, not a password.
const MAX_PASSWORD_BYTES: usize = 256;

impl Mask {
    /// Learns from every entry, whether it loads or not. `env` is what its placeholders refer to.
    pub fn learn_setup(&mut self, setup: &Setup, env: &Env) {
        setup.entries.iter().for_each(|entry| self.add_public(&entry.name));
        let definitions = setup.entries.iter().map(|entry| &entry.written);
        for written in definitions.chain(&setup.other_definitions) {
            self.learn_from(&written.settings, |mask| mask.learn_written(written, env));
        }
        for (name, value) in &setup.values {
            self.learn_named(name, value.expose_secret());
        }
        for launch in setup.entries.iter().filter_map(|entry| entry.launch.as_ref()?.as_ref().ok())
        {
            self.learn_target(&launch.target, env);
        }
    }

    /// Learns from the servers of the user's other projects, whose secrets a started server may print.
    pub fn learn_other_projects(&mut self, setup: &Setup, env: &Env) {
        setup.definitions_in_projects().for_each(|written| self.learn_written(&written, env));
    }

    /// Learns the secret-looking variables that a server would inherit.
    pub fn learn_environment(&mut self, env: &Env) {
        for (name, value) in env.iter() {
            if looks::secret_name(name) {
                self.learn_named(name, value);
                continue;
            }
            // Outside a URL, a value that merely looks random is an id, such as a commit hash.
            let is_url = value.contains("://");
            let mut found = embedded::in_text(value);
            found.retain(|part| is_url || part.clue != Clue::Random);
            self.learn_embedded(value, found, Some(name));
            for (_, range) in shapes::find(value) {
                self.add(&value[range], Some(&value_of(name)), false);
            }
        }
    }

    pub fn learn_target(&mut self, target: &Target, inherited: &Env) {
        match target {
            Target::Stdio(process) => self.learn_process(process, inherited),
            Target::Remote(remote) => {
                self.learn_url(remote.url());
                remote.header_pairs().for_each(|(name, value)| self.learn_named(name, value));
                if let Some(helper) = &remote.header_helper {
                    self.learn_process(&helper.process, inherited);
                }
            }
        }
    }

    /// Learns a variable's or header's value, unless it is plainly harmless.
    pub fn learn_named(&mut self, name: &str, value: &str) {
        let harmless = match looks::secret_name(name) {
            true => looks::path(value) || name.ends_with("PWD") && value.starts_with('/'),
            false => {
                looks::harmless(value)
                    || looks::setting_name(name) && looks::like_words(value)
                    || value.contains('/') && arguments::is_harmless(value)
            }
        };
        if !harmless {
            // The secret parts of a URL are learnt below. Its host must stay readable.
            let is_url = value.contains("://") && url::Url::parse(value).is_ok();
            let origin = value_of(name);
            self.learn_literal(value, Some(&origin), is_url);
            // This comes after the test above, so that "Basic plan" is not taken for a credential.
            let credential = embedded::without_scheme(value);
            if credential.len() < value.len() {
                self.learn_literal(credential, Some(&origin), false);
            }
        }
        self.learn_embedded(value, embedded::in_text(value), Some(name));
    }

    /// Learns a string from a program's source, if it is a secret or a URL with a password.
    pub fn learn_constant(&mut self, name: &str, value: &str) {
        if looks::secret_constant(name, value) {
            self.add(value, Some(&value_of(name)), false);
        }
        let mut found = embedded::user_info(value);
        // In `postgres://user:{password}@host`, the password is only a template field.
        found.retain(|part| !looks::like_words(&value[part.range.clone()]));
        self.learn_embedded(value, found, Some(name));
    }

    /// Learns what [`Self::command_line`] hides, since a server may repeat its arguments.
    pub fn learn_command_line(&mut self, words: &[&str]) {
        arguments::programs(words).for_each(|program| self.add_public(program));
        for (word, hidden) in words.iter().zip(arguments::hidden_parts(words)) {
            self.learn_embedded(word, hidden, None);
        }
    }

    fn learn_url(&mut self, url: &str) {
        let address = arguments::without_user_info(url).unwrap_or_default().1;
        self.add_public(address.split(['/', '?']).next().unwrap_or_default());
        self.learn_embedded(url, arguments::hidden_in_url(url), Some("url"));
    }

    fn learn_written(&mut self, written: &Written, env: &Env) {
        self.learn_command_line(&written.command_line().map(Setting::text).collect::<Vec<_>>());
        for setting in &written.settings {
            let text = setting.text();
            match setting.field {
                Field::Program | Field::Argument | Field::Folder => {}
                Field::Url => self.learn_url(text),
                Field::HeaderHelper => self.learn_command_line(&[text]),
                Field::Env | Field::Header | Field::Other => self.learn_named(&setting.name, text),
            }
            for found in
                placeholder::find_all(text).iter().filter(|found| found.form != Form::Tilde)
            {
                let name =
                    if looks::secret_name(&setting.name) { &setting.name } else { found.name };
                for value in found.default.into_iter().chain(env.get(found.name)) {
                    self.learn_named(name, value);
                }
            }
        }
    }

    fn learn_process(&mut self, process: &Process, inherited: &Env) {
        self.learn_command_line(&process.words().collect::<Vec<_>>());
        for (name, value) in process.env.iter() {
            if inherited.get(name) != Some(value) {
                self.learn_named(name, value);
            }
        }
    }

    /// `holder` is the variable or key whose value `text` is; `None` for an argument.
    fn learn_embedded(&mut self, text: &str, found: Vec<Embedded>, holder: Option<&str>) {
        for Embedded { range, clue } in found {
            let secret = text.get(range).unwrap_or_default();
            let origin = match (&clue, holder) {
                (Clue::Unrecognised, _) if secret.len() > MAX_PASSWORD_BYTES => continue,
                (Clue::Unrecognised, _) => None,
                (_, Some(holder)) => Some(format!("the secret in `{holder}`")),
                (Clue::Named(name), None) => Some(value_of(name)),
                (_, None) => Some("a secret from the server's arguments".to_owned()),
            };
            let is_common =
                origin.is_none() && !looks::composed_password(secret) && !looks::url_token(secret);
            self.learn_literal(secret, origin.as_deref(), is_common);
            if secret.contains('%') {
                let decoded = percent_encoding::percent_decode_str(secret).decode_utf8_lossy();
                self.add(&decoded, origin.as_deref(), is_common);
            }
        }
    }

    /// Learns the value unless it consists of placeholders, which only refer to a secret.
    fn learn_literal(&mut self, value: &str, origin: Option<&str>, is_common: bool) {
        if !is_reference(value) {
            self.add(value, origin, is_common);
        }
    }
}

fn value_of(name: &str) -> String {
    format!("the value of `{name}`")
}

fn is_reference(value: &str) -> bool {
    let literal = placeholder::expand(value, |found| {
        // A password may start with `$` too.
        let is_name = match found.form {
            Form::Bare | Form::Percent => looks::like_words(found.name),
            _ => !looks::random(found.name),
        };
        is_name.then(|| found.default.unwrap_or_default().into())
    });
    let rest = embedded::without_scheme(&literal);
    literal != value && (!rest.contains(char::is_alphanumeric) || looks::path(rest))
}
