//! A program on a pseudo-terminal, as a person would run it.

use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{FromRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{Child, Command},
    ptr::null_mut,
    sync::{Arc, Mutex},
};

use super::client::eventually;

pub struct Terminal {
    program: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    pub fn run(mut command: Command) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize {
            ws_row: 50,
            ws_col: 200,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        // SAFETY: the pointers are valid for the call, and on success nothing else owns the two
        // descriptors.
        let (keyboard, line) = unsafe {
            assert_eq!(
                libc::openpty(
                    &mut ours,
                    &mut theirs,
                    null_mut(),
                    null_mut(),
                    &raw mut size
                ),
                0
            );
            (
                File::from_raw_fd(ours).try_clone().unwrap(),
                OwnedFd::from_raw_fd(theirs),
            )
        };
        command
            .env("TERM", "xterm")
            .stdin(line.try_clone().unwrap())
            .stdout(line.try_clone().unwrap());
        // SAFETY: both calls are async-signal-safe.
        unsafe {
            command.stderr(line.try_clone().unwrap()).pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        let program = command.spawn().unwrap();
        let screen = Arc::new(Mutex::new(Vec::new()));
        let (mut display, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut buffer) {
                shown.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Self {
            program,
            keyboard,
            screen,
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until `text` is shown, and returns all that was shown since the last such wait.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        eventually(&format!("{text:?} is shown"), || {
            let mut screen = self.screen.lock().unwrap();
            let shown = String::from_utf8_lossy(&screen).into_owned();
            shown.contains(text).then(|| screen.clear()).map(|()| shown)
        })
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("the program exits", || self.program.try_wait().unwrap()).code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let (true, Ok(screen)) = (std::thread::panicking(), self.screen.lock()) {
            eprintln!("on the screen: {:?}", String::from_utf8_lossy(&screen));
        }
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}
