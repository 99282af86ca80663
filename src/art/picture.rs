//! Decoding PNG and JPEG files.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::Cache;
use crate::limits;

pub struct Picture {
    /// Of the file's bytes.
    pub hash: u128,
    pub pixels: RgbaImage,
    pub is_opaque: bool,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a picture of {:?} pixels", self.pixels.dimensions())
    }
}

impl Picture {
    pub(super) fn decode(bytes: &[u8]) -> Result<Arc<Self>, String> {
        static DECODED: Cache<Picture> = Cache::new();
        let hash = xxhash_rust::xxh3::xxh3_128(bytes);
        DECODED.get_or_make(hash, || {
            let pixels = pixels_of(bytes)?;
            Ok(Self { hash, is_opaque: pixels.pixels().all(|pixel| pixel[3] == 255), pixels })
        })
    }

    pub fn pixel_count(&self) -> usize {
        self.pixels.len() / 4
    }
}

fn pixels_of(bytes: &[u8]) -> Result<RgbaImage, String> {
    let format =
        image::guess_format(bytes).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg));
    let format = format.ok_or("this is neither a PNG nor a JPEG file")?;
    let damaged = |error: image::ImageError| format!("this picture is damaged: {error}");
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    limits::at_most(width.max(height) as usize, limits::PICTURE_SIDE as usize, "pixels on a picture's side")?;
    // A camera stores a picture as it lay, and a note of which way is up.
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}
