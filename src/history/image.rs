//! Telling a file that a model can look at.

use imagesize::ImageType;

/// In base64 this is 5 MB, the most that models take.
const LARGEST: usize = 3_750_000;

pub struct Image {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Image {
    /// It goes by the content, since a model's API refuses an image with the wrong type.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let media_type = match imagesize::image_type(bytes).ok()? {
            ImageType::Png => "image/png",
            ImageType::Jpeg => "image/jpeg",
            ImageType::Gif => "image/gif",
            ImageType::Webp => "image/webp",
            _ => return None,
        };
        (bytes.len() <= LARGEST && imagesize::blob_size(bytes).is_ok()).then(|| Self {
            media_type,
            bytes: bytes.into(),
        })
    }
}
