//! Checks an image, and shrinks it to a size that every model provider accepts.

use std::{io::Cursor, path::Path, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult,
    codecs::{gif::GifDecoder, jpeg::JpegEncoder, png::PngDecoder, webp::WebPDecoder},
    imageops::FilterType,
    metadata::Orientation,
};
use serde::{Deserialize, Serialize};

use super::paths;
use crate::error::{Code, Error, Result};

/// The longest side that Claude accepts once a request has more than 20 images.
const MAX_SIDE_PIXELS: u32 = 2000;
/// The largest size of one image in base64. Claude accepts 5 MB.
pub const MAX_ENCODED_BYTES: usize = 4_500_000;
const JPEG_QUALITY: u8 = 85;
const FORMATS: [ImageFormat; 4] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP];

/// An image that is ready to send to a model. Sessions store it, so its field names must not change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// The name of the file that the image came from, without its folder.
    pub name: String,
    pub media_type: String,
    pub width: u32,
    pub height: u32,
    /// The file's bytes in base64. They are shared, because the history is copied for each request.
    pub data: Arc<str>,
}

/// Returns whether `bytes` start as a PNG, JPEG, GIF or WebP file does.
pub fn is_image(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| FORMATS.contains(&format))
}

impl Image {
    /// Prepares the contents of the file at `path`. They are kept as they are unless the image is too large, is
    /// animated, or is stored sideways. `max_encoded_bytes` limits the size in base64.
    pub fn prepare(bytes: &[u8], path: &Path, max_encoded_bytes: usize) -> Result<Self> {
        if !is_image(bytes) {
            let message = format!("{} is not a PNG, JPEG, GIF or WebP image", path.display());
            return Err(Error::new(Code::BadFile, message, "convert it to one of those; to send text, use --stdin"));
        }
        Self::decode_and_fit(bytes, paths::file_name(path), max_encoded_bytes).map_err(|cause| {
            let message = format!("cannot read the image {}: {cause}", path.display());
            Error::new(Code::BadFile, message, "save it again, smaller if it is very large").with_source(cause)
        })
    }

    fn decode_and_fit(bytes: &[u8], name: String, max_encoded_bytes: usize) -> ImageResult<Self> {
        // The whole image is decoded even if it fits, because a provider would reject a damaged one on every turn.
        let format = image::guess_format(bytes)?;
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut pixels = DynamicImage::from_decoder(decoder)?;
        pixels.apply_orientation(orientation);

        let max_bytes = max_encoded_bytes / 4 * 3;
        let mut side = pixels.width().max(pixels.height());
        let fits = side <= MAX_SIDE_PIXELS && bytes.len() <= max_bytes;
        if fits && !is_animated(bytes, format)? && orientation == Orientation::NoTransforms {
            return Ok(Self::new(name, format, &pixels, bytes));
        }

        // PNG keeps a screenshot's text sharp, so it is tried first unless the image was a photograph's JPEG.
        let formats: &[ImageFormat] =
            if format == ImageFormat::Jpeg { &[ImageFormat::Jpeg] } else { &[ImageFormat::Png, ImageFormat::Jpeg] };
        side = side.min(MAX_SIDE_PIXELS);
        loop {
            if pixels.width().max(pixels.height()) > side {
                pixels = pixels.resize(side, side, FilterType::Triangle);
            }
            for format in formats {
                let encoded = encode(&pixels, *format)?;
                if encoded.len() <= max_bytes || side <= 1 {
                    return Ok(Self::new(name, *format, &pixels, &encoded));
                }
            }
            side = side * 3 / 4;
        }
    }

    fn new(name: String, format: ImageFormat, pixels: &DynamicImage, bytes: &[u8]) -> Self {
        let media_type = format.to_mime_type().to_owned();
        Self { name, media_type, width: pixels.width(), height: pixels.height(), data: BASE64.encode(bytes).into() }
    }

    /// Returns the image as a PNG if it is a GIF, for a provider that takes none.
    pub fn without_gif(&self) -> Self {
        let convert = || {
            let pixels = image::load_from_memory(&BASE64.decode(&*self.data).ok()?).ok()?;
            let png = encode(&pixels, ImageFormat::Png).ok()?;
            Some(Self::new(self.name.clone(), ImageFormat::Png, &pixels, &png))
        };
        let is_gif = self.media_type == ImageFormat::Gif.to_mime_type();
        is_gif.then(convert).flatten().unwrap_or_else(|| self.clone())
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.data)
    }
}

fn is_animated(bytes: &[u8], format: ImageFormat) -> ImageResult<bool> {
    let reader = Cursor::new(bytes);
    match format {
        ImageFormat::Gif => Ok(GifDecoder::new(reader)?.into_frames().nth(1).is_some()),
        ImageFormat::Png => PngDecoder::new(reader)?.is_apng(),
        ImageFormat::WebP => Ok(WebPDecoder::new(reader)?.has_animation()),
        _ => Ok(false),
    }
}

fn encode(pixels: &DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Jpeg {
        on_white(pixels).write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    } else {
        pixels.write_to(&mut bytes, format)?;
    }
    Ok(bytes.into_inner())
}

/// Puts a white background behind the image. JPEG has no transparency, and would hide dark text on black.
fn on_white(pixels: &DynamicImage) -> DynamicImage {
    let mut canvas = image::RgbaImage::from_pixel(pixels.width(), pixels.height(), image::Rgba([255; 4]));
    image::imageops::overlay(&mut canvas, &pixels.to_rgba8(), 0, 0);
    DynamicImage::from(canvas).into_rgb8().into()
}
