//! The `stepdown` command: a thin shell that adds files, a terminal and exit codes to the library.

mod arguments;
mod commands;
mod input;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod output;
mod pictures;
mod steps;
mod terminal;

use std::process::ExitCode;
use stepdown::ErrorKind;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    memory::keep_freed_memory();
    let matches = arguments::command().get_matches();
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let mut session = commands::Session::new(arguments);
    let outcome = match name {
        "convert" => session.convert(),
        "raise" => session.raise(),
        "run" => session.run(),
        "show" => session.show(),
        "completions" => arguments::print_completions(arguments),
        "steps" => session.steps(),
        _ => commands::rules(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    terminal::print_error(&error, session.model_file());
    ExitCode::from(match error.kind {
        ErrorKind::Input | ErrorKind::Unsupported | ErrorKind::Internal => 1,
        ErrorKind::Usage => 2,
        ErrorKind::Check => 3,
    })
}
