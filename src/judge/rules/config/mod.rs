//! Rules over one harness's configuration, for `check` and `installed`.

mod command_line;
mod container_stdin;
mod container_variable;
mod desktop_path;
mod destination;
mod download_piped_to_shell;
mod duplicate_key;
mod file_rejected;
pub mod file_unreadable;
mod home_path;
mod ignored_key;
mod invalid_entry;
mod invalid_server_name;
pub mod literal_secret;
mod lookalike_package;
mod missing_command;
mod needs_user_config;
mod no_tools;
mod plain_http_credentials;
mod privileged_container;
mod refuses_to_start;
mod secrets;
mod sse_transport;
mod stand_in_value;
mod stray_flag;
mod subject;
mod timeout_unit;
mod underscore_in_server_name;
mod unexpanded_placeholder;
mod unmatched_switch;
mod unpinned_package;
mod unread_file;
mod unread_key;
mod unset_variable;
mod url_without_type;
mod variable_name;
mod withheld_variable;

pub use subject::Subject;

crate::judge::rule::group!(Subject:
    refuses_to_start,
    file_rejected,
    file_unreadable,
    invalid_entry,
    url_without_type,
    duplicate_key,
    unread_file,
    unread_key,
    ignored_key,
    unexpanded_placeholder,
    stand_in_value,
    container_stdin,
    literal_secret,
    plain_http_credentials,
    download_piped_to_shell,
    privileged_container,
    lookalike_package,
    needs_user_config,
    unset_variable,
    unmatched_switch,
    missing_command,
    container_variable,
    stray_flag,
    timeout_unit,
    desktop_path,
    withheld_variable,
    no_tools,
    unpinned_package,
    home_path,
    sse_transport,
    invalid_server_name,
    underscore_in_server_name,
);
