//! Builds a response, and encodes it for the wire.

use std::io;

use super::StatusCode;

/// A complete response. The server adds `connection: close`, `cache-control: no-store` and the content length.
pub struct Response {
    pub status: StatusCode,
    /// The body's media type, or `None` if there is no body.
    pub content_type: Option<&'static str>,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn new(status: StatusCode, content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, content_type: Some(content_type), headers: Vec::new(), body: body.into() }
    }

    pub fn empty(status: StatusCode) -> Self {
        Self { status, content_type: None, headers: Vec::new(), body: Vec::new() }
    }

    pub fn with_header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub(super) fn encode(&self) -> io::Result<Vec<u8>> {
        let length = self.body.len().to_string();
        let mut headers: Vec<(&str, &str)> = self.headers.iter().map(|(name, value)| (*name, value.as_str())).collect();
        headers.push(("content-length", &length));
        if let Some(content_type) = self.content_type {
            headers.push(("content-type", content_type));
        }

        let mut bytes = encode_head(self.status, &headers)?;
        bytes.extend_from_slice(&self.body);
        Ok(bytes)
    }
}

/// Encodes a status line and headers. Fails if a value has a line break, because a value that was copied from the
/// request could otherwise add headers of its own.
pub(super) fn encode_head(status: StatusCode, headers: &[(&str, &str)]) -> io::Result<Vec<u8>> {
    let mut head = format!("HTTP/1.1 {status}\r\nconnection: close\r\ncache-control: no-store\r\n");
    for (name, value) in headers {
        if value.contains(['\r', '\n']) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("the header {name} has a line break")));
        }
        head += &format!("{name}: {value}\r\n");
    }
    head += "\r\n";
    Ok(head.into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_response_has_no_content_type() {
        let bytes = Response::empty(StatusCode::ACCEPTED).encode().unwrap();
        let expected =
            "HTTP/1.1 202 Accepted\r\nconnection: close\r\ncache-control: no-store\r\ncontent-length: 0\r\n\r\n";
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }

    #[test]
    fn a_header_value_with_a_line_break_is_not_encoded() {
        for value in ["/a\r\nextra: 1", "/a\nextra: 1", "/a\r"] {
            assert!(Response::empty(StatusCode::FOUND).with_header("location", value).encode().is_err(), "{value:?}");
        }
    }
}
