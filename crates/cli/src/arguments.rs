//! The command line. The options of a conversion come from the library's table.

use crate::{input, pictures};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use std::path::PathBuf;
use stepdown::{OPTIONS, OptionInfo, OptionKind, Options, Result};

fn path(id: &'static str, name: &'static str, help: &'static str) -> Arg {
    Arg::new(id).value_name(name).help(help).value_parser(value_parser!(PathBuf))
}

fn option(info: &OptionInfo) -> Arg {
    let arg = Arg::new(info.key).long(info.flag).help(info.help);
    match info.kind {
        OptionKind::Flag => arg.action(ArgAction::SetTrue),
        OptionKind::List if info.key == "channels_last" => arg
            .value_name("NAMES")
            .num_args(0..=1)
            .default_missing_value(info.example)
            .action(ArgAction::Append),
        OptionKind::List | OptionKind::Map => arg.value_name(info.example).action(ArgAction::Append),
        OptionKind::Text | OptionKind::Choice => arg.value_name(info.example).allow_hyphen_values(true),
        OptionKind::File => arg.value_name(info.example).value_parser(value_parser!(PathBuf)),
    }
}

fn options(wanted: fn(&OptionInfo) -> bool) -> impl Iterator<Item = Arg> {
    OPTIONS.iter().filter(move |info| wanted(info)).map(option)
}

pub fn command() -> Command {
    let model = || {
        path(
            "model",
            "MODEL",
            "StableHLO, a JAX export, ONNX, a SavedModel, a GraphDef or a .tflite; - is standard input",
        )
        .required(true)
    };
    let output = |name| {
        path("output", name, "The file to write; - is standard output")
            .short('o')
            .long("output")
            .required(true)
    };
    let step = |help| Arg::new("step").long("step").value_name("N").help(help);
    let full =
        || Arg::new("full").long("full").action(ArgAction::SetTrue).help("Print the values of all constants");
    let convert = Command::new("convert")
        .about("Convert a model to .tflite, and check the result")
        .args([model(), output("OUT.tflite")])
        .args(options(|_| true))
        .arg(
            path("array", "OUT.cc", "Also write the model as a C array, with the operators to register")
                .long("c-array"),
        )
        .arg(
            path("report", "OUT.json", "Write what was done and found as JSON, also after a failure")
                .long("report"),
        );
    let raise = Command::new("raise")
        .about("Write a model, such as a .tflite, as StableHLO text that other tools take")
        .args([model(), output("OUT.mlir")])
        .args(options(|info| {
            ["shapes", "dims", "weights", "disable", "check", "inputs"].contains(&info.key)
        }));
    let run = Command::new("run").about("Evaluate a model").args([
        model(),
        path("inputs", "X.npz", "The inputs, under their names in the model, or unnamed and in order")
            .long("inputs"),
        output("Y.npz"),
        Arg::new("function")
            .long("function")
            .value_name("NAME")
            .help("The function or signature to run, if not the first"),
    ]);
    let show = Command::new("show")
        .about("Print a model as MLIR text")
        .args([
            model(),
            step("Print it after this many rewrites, or after the `last`"),
            full().help("Print all constants, and the generic form that other tools read"),
        ])
        .args(options(|info| info.affects_result).map(|arg| arg.requires("step")));
    let steps = Command::new("steps")
        .about("List the rewrites, or show one as a diff")
        .args([model(), step("The step to show, or the `last`"), full().requires("step")])
        .args(options(|info| info.affects_result || info.key == "check_steps"))
        .args(options(|info| info.key == "inputs").map(|arg| arg.requires("check_steps")));
    let completions = Command::new("completions")
        .about("Print the script with which a shell completes this command")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)));
    Command::new("stepdown")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Converts StableHLO, TensorFlow and ONNX models to LiteRT, shows every rewrite, and checks the numbers")
        .after_help("Exit status: 0 done, 1 refused, 2 wrong usage, 3 the check failed.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            convert,
            raise,
            run,
            show,
            steps,
            Command::new("rules").about("List the rewrite rules"),
            completions,
        ])
}

pub fn print_completions(matches: &ArgMatches) -> Result<()> {
    let (shell, mut script) = (*matches.get_one::<Shell>("shell").expect("a shell is required"), Vec::new());
    clap_complete::generate(shell, &mut command(), "stepdown", &mut script);
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &script)?)
}

/// The options that the command has, with their files opened.
pub fn options_in(matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    for info in OPTIONS.iter().filter(|info| matches.ids().any(|id| id == info.key)) {
        match info.kind {
            OptionKind::Flag if matches.get_flag(info.key) => options.set(info.key, "")?,
            OptionKind::Flag => {}
            OptionKind::List | OptionKind::Map | OptionKind::Text | OptionKind::Choice => {
                matches
                    .get_many::<String>(info.key)
                    .into_iter()
                    .flatten()
                    .try_for_each(|text| options.set(info.key, text))?;
            }
            OptionKind::File => {
                let path: &PathBuf = matches.get_one(info.key).expect("the option is given");
                if info.key == "calibration" && path.is_dir() {
                    options.pictures = pictures::in_folder(path)?;
                } else {
                    options.attach(info.key, path.display().to_string(), input::open(path)?)?;
                }
            }
        }
    }
    Ok(options)
}
