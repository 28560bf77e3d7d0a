//! A report as compact text, for an agent, which pays for every byte that it reads.
//!
//! The text is made from the report's JSON, in three steps: `omissions` takes out what an agent has
//! no use for, `values` shortens what is left, and `layout` writes it. Each step names only the
//! fields that it treats specially. So a field that a verb gains is shown until a rule says
//! otherwise, and can be missed by nobody.

mod fields;
mod layout;
mod omissions;
mod regions;
#[cfg(test)]
mod tests;
mod values;

use fields::Object;

/// `report` has its next steps spelled as texts. `fit` cuts it to the caller's budget.
pub fn report(mut report: Object, fit: impl FnOnce(Object) -> Object) -> String {
    omissions::from_report(&mut report);
    layout::write("report", short(report, fit))
}

/// The same for the object that describes a failure. The text begins with its code.
pub fn failure(mut error: Object, fit: impl FnOnce(Object) -> Object) -> String {
    omissions::from_failure(&mut error);
    layout::write("error", short(error, fit))
}

/// Cutting can leave a list empty, so it is shortened once more.
fn short(object: Object, fit: impl FnOnce(Object) -> Object) -> Object {
    values::shortened(fit(values::shortened(object)))
}
