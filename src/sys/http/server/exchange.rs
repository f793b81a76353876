//! Reads one request from a connection and writes its response, with a size limit and a deadline on every step.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    time::Duration,
};

use super::{
    Head, Rejection, Response, StatusCode, deadline::DeadlineStream, request::MAX_HEAD_BYTES, response::encode_head,
};
use crate::sys::cancel::Cancel;

const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// The time allowed for a whole body, in either direction.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long to discard input before closing. Closing with unread input would reset the connection, and the client
/// would lose the response.
const LINGER_TIMEOUT: Duration = Duration::from_secs(2);

/// The server's side of one request and its response.
pub struct Exchange<'a> {
    reader: BufReader<DeadlineStream<'a>>,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(stream: TcpStream, cancel: &'a Cancel) -> io::Result<Self> {
        Ok(Self { reader: BufReader::new(DeadlineStream::new(stream, HEAD_TIMEOUT, cancel)?) })
    }

    pub(super) fn read_head(&mut self) -> Result<Head, Rejection> {
        Head::read(&mut self.reader)
    }

    /// Reads the request's body, whether it has a length or is chunked.
    pub fn read_body(&mut self, head: &Head, max_bytes: usize) -> Result<Vec<u8>, Rejection> {
        let length = match (head.header("content-length"), head.header("transfer-encoding")) {
            (Some(length), None) => Some(length.parse().map_err(|_| Rejection::malformed("Content-Length"))?),
            (None, Some(coding)) if coding.eq_ignore_ascii_case("chunked") => None,
            (None, None) => Some(0),
            _ => return Err(Rejection::malformed("Transfer-Encoding")),
        };

        let stream = self.stream_with_timeout(BODY_TIMEOUT);
        let expects_continue = head.header("expect").is_some_and(|value| value.eq_ignore_ascii_case("100-continue"));
        if expects_continue && length.is_none_or(|length| length <= max_bytes as u64) {
            stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }

        let mut body = Vec::new();
        match length {
            Some(length) => self.append_exactly(&mut body, length, max_bytes)?,
            None => self.append_chunks(&mut body, max_bytes)?,
        }
        Ok(body)
    }

    fn append_chunks(&mut self, body: &mut Vec<u8>, max_bytes: usize) -> Result<(), Rejection> {
        loop {
            match httparse::parse_chunk_size(&self.read_line()?) {
                Ok(httparse::Status::Complete((_, 0))) => break,
                Ok(httparse::Status::Complete((_, length))) => self.append_exactly(body, length, max_bytes)?,
                _ => return Err(Rejection::malformed("chunk")),
            }
            if self.read_line()? != b"\r\n" {
                return Err(Rejection::malformed("chunk"));
            }
        }

        // Trailers are skipped.
        while !self.read_line()?.trim_ascii().is_empty() {}
        Ok(())
    }

    fn append_exactly(&mut self, body: &mut Vec<u8>, length: u64, max_bytes: usize) -> Result<(), Rejection> {
        if length > (max_bytes - body.len()) as u64 {
            let reason = format!("the message is over {} MiB", max_bytes >> 20);
            return Err(Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, reason));
        }
        let received = self.reader.by_ref().take(length).read_to_end(body)?;
        if received as u64 != length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(())
    }

    /// Reads a line, or only its start if it is longer than a head may be.
    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.reader.by_ref().take(MAX_HEAD_BYTES).read_until(b'\n', &mut line)?;
        Ok(line)
    }

    pub fn respond(&mut self, response: &Response) -> io::Result<()> {
        self.write(&response.encode()?)
    }

    /// Starts a response of server-sent events, which ends when the connection closes.
    pub fn start_event_stream(&mut self) -> io::Result<()> {
        let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
        self.write(&encode_head(StatusCode::OK, &headers)?)
    }

    /// Sends one server-sent event. `data` must have no line break.
    pub fn send_event(&mut self, data: &[u8]) -> io::Result<()> {
        self.write(&[b"event: message\ndata: ", data, b"\n\n"].concat())
    }

    /// Returns whether the client has closed the connection. Read the body first, because this discards unread input.
    pub fn has_client_disconnected(&self) -> bool {
        self.reader.get_ref().is_closed_by_peer()
    }

    pub(super) fn close(mut self) {
        let stream = self.stream_with_timeout(LINGER_TIMEOUT);
        if stream.shut_down_writing().is_ok() {
            let _ = io::copy(stream, &mut io::sink());
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream_with_timeout(BODY_TIMEOUT).write_all(bytes)
    }

    fn stream_with_timeout(&mut self, timeout: Duration) -> &mut DeadlineStream<'a> {
        let stream = self.reader.get_mut();
        stream.reset_deadline(timeout);
        stream
    }
}
