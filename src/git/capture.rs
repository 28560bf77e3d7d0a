//! A file that stands in for a pipe. A hook's daemon, a credential cache or an ssh master outlives
//! git and would hold a pipe open for ever, but a file has no end to wait for.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::Stdio;

use crate::system;

pub(super) struct Capture {
    writer: File,
    /// Opened apart from the writer, so that it has a position of its own. Otherwise a process that
    /// outlives git, as `receive-pack` may, would write wherever we are reading.
    reader: File,
}

impl Capture {
    pub fn new() -> io::Result<Self> {
        let file = system::shared_log()?;
        Ok(Self {
            reader: file.reopen()?,
            writer: file.into_file(),
        })
    }

    /// What to give a process as its stdout or stderr.
    pub fn stdio(&self) -> io::Result<Stdio> {
        self.writer.try_clone().map(Stdio::from)
    }

    /// How many bytes have been written so far.
    pub fn size(&self) -> io::Result<u64> {
        Ok(self.reader.metadata()?.len())
    }

    /// All that has been written so far.
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let (mut reader, mut bytes) = (&self.reader, Vec::new());
        reader.rewind()?;
        reader.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::Capture;

    #[test]
    fn reading_disturbs_no_writer_that_is_still_at_work() {
        let capture = Capture::new().unwrap();
        let lines = Vec::from_iter((0..20_000).map(|number| format!("line {number}\n")));
        let whole = lines.concat().into_bytes();
        std::thread::scope(|scope| {
            let writing = scope.spawn(|| {
                for line in &lines {
                    (&capture.writer).write_all(line.as_bytes()).unwrap();
                }
            });
            while !writing.is_finished() {
                assert!(whole.starts_with(&capture.bytes().unwrap()));
            }
        });
        assert!(capture.bytes().unwrap() == whole);
    }
}
