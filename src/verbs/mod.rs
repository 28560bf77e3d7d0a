//! The verbs. Each is defined once, and the command line, MCP, the man pages and the completions
//! all read that.

mod allowed;
mod arguments;
mod budget;
mod conflict;
mod context;
mod definition;
mod history;
mod rebase;
mod report;

pub use allowed::Allowed;
pub use arguments::{Input, PathArg, one_or_many};
pub use budget::{Budget, DEFAULT_MAX_BYTES};
pub use context::{Context, Frontend, Reader, Screen};
pub use definition::{Definition, Effect, Example, Invocation, Verb, invoke};
pub use rebase::render_check_rows;
pub use report::{AnyReport, Report, failure_to_json};

/// Every verb, in the order of the help.
pub fn all() -> Vec<Definition> {
    [rebase::verbs(), conflict::verbs(), history::verbs()]
        .into_iter()
        .flatten()
        .collect()
}

/// The verb with this command-line name.
pub fn named(name: &str) -> Option<Definition> {
    all().into_iter().find(|verb| verb.name == name)
}

#[cfg(test)]
mod tests {
    use crate::model::{Parameter, VerbName};

    #[test]
    fn next_steps_name_only_verbs_and_arguments_that_exist() {
        let commands: Vec<clap::Command> = VerbName::ALL
            .iter()
            .map(|verb| match super::named(verb.name()) {
                Some(definition) => (definition.command)(),
                None => panic!("there is no verb {verb:?}"),
            })
            .collect();
        // The MCP server adds `wait` to its tools, so no verb defines it.
        for parameter in Parameter::ALL
            .iter()
            .filter(|&&parameter| parameter != Parameter::Wait)
        {
            let mut arguments = commands.iter().flat_map(clap::Command::get_arguments);
            assert!(
                arguments.any(|argument| argument.get_id() == parameter.name()),
                "no verb takes {parameter:?}"
            );
        }
    }
}
