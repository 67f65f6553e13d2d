//! The registry of causes. A cause is one file with a function `examine`, and one name in this list.

use super::{Diagnosis, Evidence};

pub struct Cause {
    /// The name of its file.
    pub id: &'static str,
    pub examine: fn(&Evidence) -> Option<Diagnosis>,
}

mod asked_variable;
mod carriage_return;
mod container_stdin;
mod container_variable;
mod desktop_path;
mod empty_folder;
mod faulty_entry;
mod flag_as_command;
mod joined_arguments;
mod known_message;
mod missing_folder;
mod missing_interpreter;
mod missing_script;
mod no_run_bit;
mod no_tools;
mod not_installed;
mod npx_cache;
mod off_path;
mod old_runtime;
mod other_framing;
mod private_registry;
mod serves_http;
mod start_limit;
mod stray_flag;
mod timeout_unit;
mod unexpanded_home;
mod unsplit_command;
mod url_as_command;
mod uvx_python;
mod variables_on_remote;
mod virtual_environment;
mod wait_ended;
mod waits_for_login;
mod windows_wrapper;
mod withheld_setting;
mod wrong_path;
mod wrong_transport;

macro_rules! causes {
    ($($cause:ident),+ $(,)?) => {
        &[$(Cause { id: stringify!($cause), examine: $cause::examine }),+]
    };
}

/// Of two causes that fit a failure, the earlier is the one reported. So what the entry and the file
/// system prove comes before what a server's output suggests, and the particular before the general.
pub const ALL: &[Cause] = causes![
    url_as_command,
    flag_as_command,
    missing_folder,
    windows_wrapper,
    unexpanded_home,
    no_run_bit,
    unsplit_command,
    off_path,
    not_installed,
    carriage_return,
    missing_interpreter,
    missing_script,
    container_stdin,
    timeout_unit,
    empty_folder,
    wrong_transport,
    wrong_path,
    variables_on_remote,
    other_framing,
    waits_for_login,
    serves_http,
    container_variable,
    asked_variable,
    withheld_setting,
    private_registry,
    uvx_python,
    old_runtime,
    npx_cache,
    virtual_environment,
    joined_arguments,
    stray_flag,
    known_message,
    wait_ended,
    start_limit,
    faulty_entry,
    desktop_path,
    no_tools,
];
