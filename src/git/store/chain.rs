//! A chain of merges, each of which needs the result of the one before, by one `git merge-tree`
//! that is kept running.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use super::definition::{AttributeFiles, Conversation, Store, Stream};
use super::merged::{Merged, Sides, parse_merge};
use super::objects::ObjectKind;
use crate::git::command::cannot_run;
use crate::git::environment::Version;
use crate::model::{Entry, Mode, Result};

/// The first git that flushes its output after each merge.
const FLUSHES: Version = Version(2, 49);

/// An answer that takes longer is not worth waiting for in this way: something may be holding the
/// output back.
const PATIENCE: Duration = Duration::from_secs(1);

impl Store {
    /// One merge of a chain. `attributes` are those of its branch side.
    pub(in crate::git) fn merge_next(
        &self,
        sides: Sides,
        attributes: AttributeFiles,
    ) -> Result<Merged> {
        let mut stream = match self.merges.conversation.replace(Conversation::GivenUp) {
            Conversation::GivenUp => return self.merge_afresh(sides),
            Conversation::NotBegun => {
                self.merges.conversation.replace(Conversation::OneMade);
                return self.merge_afresh(sides);
            }
            Conversation::Open(stream) if stream.attributes == attributes => stream,
            Conversation::Open(_) | Conversation::OneMade => self.open_stream(sides, attributes)?,
        };
        let request = self.merge_request(sides)? + stream.filler.as_deref().unwrap_or_default();
        let was_sent = stream
            .child
            .stdin
            .as_mut()
            .is_some_and(|stdin| stdin.write_all(request.as_bytes()).is_ok());
        if was_sent && let Ok(merged) = stream.answers.recv_timeout(PATIENCE) {
            self.merges.conversation.replace(Conversation::Open(stream));
            return Ok(merged);
        }
        // The end of its input makes git finish and flush. If it has failed instead, a process of
        // its own says why.
        drop(stream.child.stdin.take());
        stream.answers.recv().or_else(|_| self.merge_afresh(sides))
    }

    fn open_stream(&self, sides: Sides, attributes: AttributeFiles) -> Result<Stream> {
        let filler = (self.env.version < FLUSHES)
            .then(|| self.merge_request(self.long_winded_merge()?))
            .transpose()?;
        let git = self.merge_tree_process(sides.branch)?;
        let mut child = git
            .into_command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(cannot_run)?;
        let (sender, answers) = mpsc::channel();
        let (stdout, records_per_answer) = (child.stdout.take(), 1 + usize::from(filler.is_some()));
        std::thread::spawn(move || {
            let mut fields = stdout
                .into_iter()
                .flat_map(|stdout| BufReader::new(stdout).split(0))
                .map_while(Result::ok);
            std::iter::from_fn(|| parse_merge(&mut fields))
                .step_by(records_per_answer)
                .try_for_each(|merged| sender.send(merged))
        });
        Ok(Stream {
            child,
            attributes,
            answers,
            filler,
        })
    }

    /// A modify/delete conflict in a file with a very long name, which git prints five times.
    fn long_winded_merge(&self) -> Result<Sides> {
        let name = [b'x'; 4_000];
        let holding = |content: &[u8]| {
            self.write_tree(vec![(
                &name,
                Entry {
                    mode: Mode::File,
                    id: self.write(ObjectKind::Blob, content)?,
                },
            )])
        };
        Ok(Sides {
            base: holding(b"old")?,
            branch: holding(b"new")?,
            replaying: self.write_tree(Vec::new())?,
        })
    }
}
