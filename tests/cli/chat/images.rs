//! Tests `--attach`, and `file_read` of an image.

use std::io::Cursor;

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use image::{DynamicImage, GenericImageView, ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::{
    dialects::ReceivedRequest,
    fake::{BACKENDS, Fake, call, say, status},
};
use crate::{code::fixtures::project, world::SeededRng};

/// Returns an image file of seeded noise, which no format can compress much.
pub fn picture(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let mut random = SeededRng(7);
    let pixels = RgbImage::from_fn(width, height, |_, _| Rgb([0; 3].map(|_| random.below(256) as u8)));
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Returns the media type and the bytes of each image in a request, in any dialect.
fn sent_images(request: &ReceivedRequest) -> Vec<(String, Vec<u8>)> {
    fn collect(value: &Value, images: &mut Vec<(String, Vec<u8>)>) {
        let inline = value["media_type"].as_str().or(value["mimeType"].as_str()).zip(value["data"].as_str());
        let data_url = value.as_str().and_then(|url| url.strip_prefix("data:")?.split_once(";base64,"));
        if let Some((media_type, data)) = inline.or(data_url) {
            images.push((media_type.to_owned(), BASE64.decode(data).unwrap()));
        }
        let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
        for child in fields.chain(value.as_array().into_iter().flatten()) {
            collect(child, images);
        }
    }
    let mut images = Vec::new();
    collect(&request.body, &mut images);
    images
}

fn only_image(fake: &Fake) -> DynamicImage {
    let [(media_type, bytes)] = &sent_images(&fake.last())[..] else { panic!("there must be one image") };
    image::load_from_memory_with_format(bytes, ImageFormat::from_mime_type(media_type).unwrap()).unwrap()
}

#[test]
fn all_four_formats_reach_all_four_protocols_whatever_their_file_is_called() {
    let fake = Fake::with_script([]);
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif];
    let files = formats.map(|format| (format.to_mime_type().to_owned(), picture(9, 5, format)));
    for (index, (_, bytes)) in files.iter().enumerate() {
        fake.write(&format!("{index} a.png"), bytes);
    }

    let flags = "--attach '0 a.png' --attach '1 a.png' --attach '2 a.png' --attach '3 a.png'";
    for backend in BACKENDS {
        fake.then([say("Noise")]).json(&format!("ask x {flags} --backend {backend}"), 0);
        let sent = sent_images(&fake.last());
        assert_eq!(sent[..3], files[..3]);
        assert_eq!(sent[3].0, if backend == "gemini" { "image/png" } else { "image/gif" });
    }
}

#[test]
fn an_image_stays_in_the_session_and_a_model_that_cannot_see_gets_a_note() {
    let fake = Fake::with_script([say("a"), say("b"), say("c")]);
    fake.write("shot.png", picture(9, 5, ImageFormat::Png));
    let session = fake.json("ask x --attach shot.png", 0)["session"].take();
    assert_eq!(fake.json(&format!("sessions show {session}"), 0)["messages"][0]["images"], json!(["shot.png"]));

    let blind = "--backend deepseek --model deepseek-v4-pro";
    assert_eq!(fake.error_code(&format!("ask x --attach shot.png {blind}"), 2), "no-vision");
    fake.run_script(".", "rm shot.png");
    fake.json(&format!("ask x --continue {blind}"), 0);
    assert!(fake.last().conversation().contains("shot.png is left out, because this model cannot see"));
    fake.json("ask x --continue --backend azure", 0);
    assert_eq!(only_image(&fake).dimensions(), (9, 5));
}

#[test]
fn an_image_that_a_server_rejects_does_not_block_the_session() {
    let rejection = || status(500, json!({"error": {"message": "image input is not supported"}}));
    let fake = project("");
    fake.write("app/shot.png", picture(9, 5, ImageFormat::Png));
    let code = "-C app code x --backend ollama --model m";
    assert_eq!(fake.then([rejection()]).error_code(&format!("{code} --attach shot.png"), 2), "no-vision");

    fake.then([call(&[("file_read", r#"{"path": "shot.png"}"#)]), rejection(), say("Blind")]);
    fake.json(&format!("{code} --continue"), 0);
    assert!(sent_images(&fake.last()).is_empty());
    assert!(fake.last().results()[0].contains("cannot see"));
}

#[test]
fn file_read_shows_an_image_to_the_model_on_every_protocol() {
    let fake = project("");
    fake.write("app/shot.png", picture(9, 5, ImageFormat::Png));
    assert_eq!(
        fake.json("-C app file read shot.png", 0)["image"],
        json!({"mediaType": "image/png", "width": 9, "height": 5})
    );
    for backend in BACKENDS.into_iter().chain(["gemini --model gemini-2.5-flash"]) {
        fake.then([call(&[("file_read", r#"{"path": "shot.png"}"#), ("file_find", "{}")]), say("Noise")]);
        fake.json(&format!("-C app code x --backend {backend}"), 0);
        assert_eq!(only_image(&fake).dimensions(), (9, 5));
        assert_eq!(fake.last().results().len(), 2);
    }
    assert_eq!(fake.last().body["contents"][3]["parts"][0]["inlineData"]["mimeType"], "image/png");
}

#[test]
fn a_large_image_is_shrunk_and_reserves_only_its_own_allowance() {
    let fake = Fake::with_script([say("a"), say("b")]);
    fake.write("wide.png", picture(9000, 90, ImageFormat::Png));
    fake.json("ask x --attach wide.png --max-cost 0.1", 0);
    assert_eq!(only_image(&fake).dimensions(), (2000, 20));

    fake.write("heavy.png", picture(1100, 1100, ImageFormat::Png));
    fake.json("ask x --attach heavy.png --max-cost 0.1", 0);
    assert_eq!(only_image(&fake).dimensions(), (1100, 1100));
    assert!(fake.last().bytes < 4_500_000);
}

#[test]
fn a_photograph_that_is_stored_sideways_is_turned_upright() {
    // This is an Exif segment whose only field is the orientation 6, a quarter turn.
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = picture(9, 5, ImageFormat::Jpeg);
    let fake = Fake::with_script([say("a")]);
    fake.write("photo.jpg", [&jpeg[..2], exif, &jpeg[2..]].concat());
    fake.json("ask x --attach photo.jpg", 0);
    assert_eq!(only_image(&fake).dimensions(), (5, 9));
}

#[test]
fn a_file_that_is_no_usable_image_is_refused_before_any_call() {
    let fake = Fake::with_script([]);
    fake.write("text.png", "hello");
    fake.write("empty.png", "");
    fake.write("cut.png", &picture(90, 50, ImageFormat::Png)[..500]);
    for name in ["text.png", "empty.png", "cut.png", "missing.png", "bin"] {
        let error = fake.json(&format!("ask x --attach {name}"), 2)["error"].take();
        assert_eq!(error["code"], "bad-file");
        assert!(error["message"].to_string().contains(name), "{error}");
    }
    assert_eq!(fake.json("sessions list", 0)["sessions"], json!([]));
}
