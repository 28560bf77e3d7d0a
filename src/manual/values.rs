//! What completes an argument, judged by the name of its value.

use clap::Arg;

use crate::model::Code;

pub enum Values {
    Words(Vec<String>),
    Revisions,
    ConflictedPaths,
    Files,
    Folders,
    /// Free text, or a number.
    Nothing,
}

impl Values {
    /// None for a flag that takes no value.
    pub fn of(verb: &str, arg: &Arg) -> Option<Self> {
        if !arg
            .get_num_args()
            .map_or(arg.get_action().takes_values(), |count| {
                count.takes_values()
            })
        {
            return None;
        }
        let possible: Vec<String> = arg
            .get_possible_values()
            .iter()
            .map(|value| value.get_name().into())
            .collect();
        let name = arg
            .get_value_names()
            .and_then(<[_]>::first)
            .map_or(arg.get_id().as_str(), |name| name.as_str());
        let name = name.to_ascii_uppercase();
        Some(
            match name.split(['=', '[', ':']).next().unwrap_or_default() {
                _ if !possible.is_empty() => Self::Words(possible),
                "CODE" => Self::Words(
                    Code::ALL
                        .iter()
                        .filter(|code| code.is_waivable())
                        .map(|code| code.name().into())
                        .collect(),
                ),
                "REV" | "BASE" | "BRANCH" | "OLD" | "NEW" => Self::Revisions,
                "PATH" if ["conflicts", "resolve"].contains(&verb) => Self::ConflictedPaths,
                "PATH" | "FILE" => Self::Files,
                "DIR" => Self::Folders,
                _ => Self::Nothing,
            },
        )
    }

    /// The function that lists values which only the repository knows. Each shell's script defines
    /// it.
    pub fn function(&self) -> Option<&'static str> {
        match self {
            Self::Revisions => Some("__git_rebase_safe_revisions"),
            Self::ConflictedPaths => Some("__git_rebase_safe_conflicted"),
            _ => None,
        }
    }
}
