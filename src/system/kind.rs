//! Which system this is.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Or any other Unix but macOS.
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}
