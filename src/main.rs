use std::process::ExitCode;

fn main() -> ExitCode {
    toolscore::base::output::silence_panic_messages();
    ExitCode::from(toolscore::commands::run(std::env::args_os().collect()) as u8)
}
