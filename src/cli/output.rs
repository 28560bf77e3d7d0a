//! Printing a report or a failure, as text or as JSON.

use std::io::{self, Write};

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::ColorChoice;
use serde_json::{Map, Value, json};

use super::command::Globals;
use super::pager::Pager;
use crate::brief;
use crate::model::{Call, Code, Failure, Next, RepoPath, Warning, count};
use crate::render::{ACCENT, BAD, FAINT, NOTICE, PLAIN, Page, STRONG, escape, json_line};
use crate::spelling::Speller;
use crate::verbs::{AnyReport, Budget, Reader, Screen, failure_to_json};

const LONGEST_HEADING: usize = 400;

pub struct Printer {
    reader: Reader,
    colour: ColorChoice,
    speller: Speller,
    budget: Option<Budget>,
}

impl Printer {
    pub fn new(globals: &Globals, prefix: RepoPath, budget: Option<Budget>) -> Self {
        let reader = globals.reader(None);
        let speller = Speller {
            dir: globals.dir.clone(),
            prefix,
            reader,
        };
        Self {
            reader,
            colour: globals.colour,
            speller,
            budget,
        }
    }

    /// Returns the exit status.
    pub fn report(&self, report: &AnyReport, pager: Option<Pager>) -> u8 {
        if report.is_quiet && !self.reader.is_program() {
            let mut page = self.page(&io::stderr());
            warn(&mut page, &report.warnings);
            let _ = AutoStream::always(io::stderr()).write_all(page.into_text().as_bytes());
            return 0;
        }
        let fields = || report.to_json(|step| json!(self.speller.spell(step)));
        let text = match self.reader {
            Reader::Program => json_line(&self.fit(fields(), "\n").into()),
            Reader::Agent => escaped(&brief::report(fields(), |fields| self.fit(fields, ""))),
            Reader::Person(_) => self.text(report),
        };
        let shown = if pager.is_some_and(|pager| pager.show(&text)) {
            Ok(())
        } else {
            print(&text)
        };
        match shown {
            // A closed pipe is the reader's choice. A full disk is not.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let _ = writeln!(
                    io::stderr(),
                    "error ({}): Could not print the report: {error}.",
                    Code::IoFailed
                );
                Code::IoFailed.exit_status()
            }
            _ => u8::from(report.needs_attention),
        }
    }

    /// Returns the exit status.
    pub fn failure(&self, failure: &Failure) -> u8 {
        let error = || failure_to_json(failure, |step| json!(self.speller.spell(step)));
        let to_stderr = |text: String| AutoStream::always(io::stderr()).write_all(text.as_bytes());
        let _ = match self.reader {
            Reader::Program => print(&json_line(
                &json!({"error": self.fit(error(), "{\"error\":}\n")}),
            )),
            Reader::Agent => to_stderr(escaped(&brief::failure(error(), |error| {
                self.fit(error, "")
            }))),
            Reader::Person(_) => to_stderr(self.failure_text(failure)),
        };
        failure.code.exit_status()
    }

    fn failure_text(&self, failure: &Failure) -> String {
        let mut page = self.page(&io::stderr());
        let kind = if failure.code.exit_status() == 3 {
            "refused"
        } else {
            "error"
        };
        page.prose(
            BAD.bold(),
            &format!("{kind} ({}): ", failure.code),
            &failure.message,
        );
        self.next_steps(&mut page, &failure.next);
        page.into_text()
    }

    /// `wrapping` is printed with the object, and so counts against the budget.
    fn fit(&self, object: Map<String, Value>, wrapping: &str) -> Map<String, Value> {
        let Some(budget) = self.budget else {
            return object;
        };
        Budget {
            max_bytes: budget.max_bytes.saturating_sub(wrapping.len()),
            ..budget
        }
        .fit(object)
    }

    fn text(&self, report: &AnyReport) -> String {
        let mut page = self.page(&io::stdout());
        report.body.render(&mut page);
        let body = page.into_text();
        let whole = joined(&body, &self.ending(report, None));
        if report.body.is_document()
            && self.budget.is_none()
            && !io::IsTerminal::is_terminal(&io::stdout())
        {
            let _ =
                AutoStream::always(io::stderr()).write_all(self.ending(report, None).as_bytes());
            return body;
        }
        let Some(budget) = self.budget.filter(|budget| whole.len() > budget.max_bytes) else {
            return whole;
        };

        let ending = |lost| {
            self.ending(
                report,
                Some(budget.warning(&count(lost, "line"), whole.len())),
            )
        };
        let lines: Vec<&str> = body.split_inclusive('\n').collect();
        let mut room = budget
            .max_bytes
            .saturating_sub(ending(lines.len()).len() + 1);
        let fitting = lines
            .iter()
            .map_while(|line| room.checked_sub(line.len()).map(|left| room = left))
            .count();
        // The first line says what the state is.
        let heading = usize::from(
            lines
                .first()
                .is_some_and(|line| line.len() <= LONGEST_HEADING),
        );
        match lines.split_at(fitting.max(heading)) {
            (_, []) => whole,
            (kept, lost) => joined(&kept.concat(), &ending(lost.len())),
        }
    }

    /// Warnings, guidance and next steps, which no budget cuts.
    fn ending(&self, report: &AnyReport, cut: Option<Warning>) -> String {
        let mut page = self.page(&io::stdout());
        warn(&mut page, report.warnings.iter().chain(&cut));
        if !report.guidance.is_empty() {
            page.gap().prose(PLAIN, "", &report.guidance);
        }
        self.next_steps(&mut page, &report.next);
        page.into_text()
    }

    fn page(&self, stream: &impl RawStream) -> Page {
        let measured = || match terminal_size::terminal_size() {
            Some((width, _)) if stream.is_terminal() => Some(usize::from(width.0)),
            _ => None,
        };
        Page::new(
            size_from("COLUMNS").or_else(measured),
            has_colour(self.colour, stream),
        )
    }

    fn next_steps(&self, page: &mut Page, steps: &[Next]) {
        if !steps.is_empty() {
            page.gap().line(STRONG, "Next:");
        }
        for step in steps {
            page.put(PLAIN, "  ").line(ACCENT, self.speller.spell(step));
            // On a line of its own, since not every shell takes a comment behind a pasted command.
            if let Next::Call(Call {
                remark: Some(remark),
                ..
            }) = step
            {
                page.line(FAINT, format!("    # {remark}"));
            }
        }
    }
}

pub fn has_colour(choice: ColorChoice, stream: &impl RawStream) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        // Git has put its own pager behind us: `git -p`, or `pager.rebase-safe`.
        ColorChoice::Auto if std::env::var_os("GIT_PAGER_IN_USE").is_some() => {
            std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        }
        ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
    }
}

/// The terminal that standard output goes to, if it goes to one.
pub fn screen() -> Option<Screen> {
    let (width, height) = terminal_size::terminal_size_of(io::stdout())?;
    Some(Screen {
        columns: size_from("COLUMNS").unwrap_or(width.0.into()),
        rows: size_from("LINES").unwrap_or(height.0.into()),
    })
}

fn size_from(variable: &str) -> Option<usize> {
    std::env::var(variable)
        .ok()?
        .parse()
        .ok()
        .filter(|&size| size > 0)
}

fn warn<'a>(page: &mut Page, warnings: impl IntoIterator<Item = &'a Warning>) {
    for warning in warnings {
        page.prose(
            NOTICE,
            &format!("warning ({}): ", warning.code()),
            &warning.to_string(),
        );
    }
}

/// An agent's shell may be a terminal.
fn escaped(text: &str) -> String {
    text.split_terminator('\n')
        .map(|line| escape(line) + "\n")
        .collect()
}

fn joined(body: &str, ending: &str) -> String {
    let needs_gap = !body.is_empty() && !ending.is_empty() && !body.ends_with("\n\n");
    [body, if needs_gap { "\n" } else { "" }, ending].concat()
}

fn print(text: &str) -> io::Result<()> {
    let mut stdout = AutoStream::always(io::stdout());
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}
