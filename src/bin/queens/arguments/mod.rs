//! The flags and values that several commands take, so that each means the same everywhere.

pub(crate) mod choices;
pub(crate) mod counting;
pub(crate) mod printing;
pub(crate) mod ranges;
pub(crate) mod reading;
pub(crate) mod values;

/// Reads the command line. A negative number is always a value, so that the flag's own parser says what is wrong.
pub(crate) fn parse<T: clap::Parser>() -> Result<T, clap::Error> {
    let take_negatives = |flag: clap::Arg| {
        let takes_values = flag.get_action().takes_values();
        flag.allow_negative_numbers(takes_values)
    };
    // Going through every command's flags would take a good share of a small count's time.
    let is_named = |command: &clap::Command| std::env::args_os().any(|argument| argument == command.get_name());
    let program = T::command()
        .mut_subcommands(|command| if is_named(&command) { command.mut_args(take_negatives) } else { command });
    let mut named = program.get_subcommands().filter(|command| is_named(command));
    let takes_any_text = named.any(|command| command.get_positionals().any(clap::Arg::is_allow_hyphen_values_set));
    drop(named);
    let mistyped = takes_any_text.then(|| reading::mistyped_flag(program.clone())).flatten();
    mistyped.map_or_else(|| T::from_arg_matches(&program.try_get_matches()?), Err)
}
