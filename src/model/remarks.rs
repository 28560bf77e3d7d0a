//! What a call has to say beside its result.

use super::warning::Warning;

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<Warning>,
    /// Git's own words, where it failed or had something to add.
    pub git_said: Option<String>,
    /// Something went wrong that the state does not show. It makes the exit status 1.
    pub needs_attention: bool,
}

impl Remarks {
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// A warning that needs attention.
    pub fn alert(&mut self, warning: Warning) {
        self.warn(warning);
        self.needs_attention = true;
    }
}
