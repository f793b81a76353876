//! Replaces the `pdf` module when chime is built without the `pdf` feature.

/// Fails with a reason that names the missing feature.
pub fn to_text(_: &[u8]) -> Result<String, String> {
    Err("it is a PDF, and this chime was built without the feature pdf (a default feature)".to_owned())
}
