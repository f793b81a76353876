//! The server's side of one HTTP/1.1 exchange, in which every read and write has a limit and a deadline.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    time::{Duration, Instant},
};

use rustix::net::RecvFlags;
pub use ureq::http::StatusCode;

use crate::sys::cancel::Cancel;

const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_HEADERS: usize = 100;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// For a whole body, in either direction.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// A close with unread input would reset the connection, and lose the answer.
const LINGER: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(200);

pub struct Exchange<'a>(BufReader<Timed<'a>>);

pub struct Head {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: Vec<(String, String)>,
}

/// A status, and why.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    fn malformed(what: &str) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("the request's {what} is malformed"))
    }
}

impl From<io::Error> for Refusal {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::TimedOut => Self(StatusCode::REQUEST_TIMEOUT, "the request came too slowly".to_owned()),
            _ => Self(StatusCode::BAD_REQUEST, format!("the request broke off: {cause}")),
        }
    }
}

impl Head {
    /// By its name in lower case. The values of a repeated header are joined, so none can hide behind another.
    pub fn header(&self, name: &str) -> Option<String> {
        let values = self.headers.iter().filter(|(known, _)| known == name).map(|(_, value)| value.clone());
        values.reduce(|all, value| format!("{all}, {value}"))
    }
}

impl<'a> Exchange<'a> {
    pub fn new(stream: TcpStream, cancel: &'a Cancel) -> io::Result<Self> {
        // On macOS it has the listener's mode.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(POLL)).and(stream.set_write_timeout(Some(POLL)))?;
        Ok(Self(BufReader::new(Timed { stream, deadline: Instant::now() + HEAD_TIMEOUT, cancel })))
    }

    fn within(&mut self, patience: Duration) -> &mut Timed<'a> {
        self.0.get_mut().deadline = Instant::now() + patience;
        self.0.get_mut()
    }

    pub fn head(&mut self) -> Result<Head, Refusal> {
        let (mut bytes, mut limited) = (Vec::new(), self.0.by_ref().take(MAX_HEAD_BYTES));
        while limited.read_until(b'\n', &mut bytes)? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            if request.parse(&bytes).map_err(|_| Refusal::malformed("head"))?.is_complete() {
                let text = |value| String::from_utf8_lossy(value).trim().to_owned();
                return Ok(Head {
                    method: request.method.unwrap_or_default().to_owned(),
                    path: request.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned(),
                    headers: request.headers.iter().map(|it| (it.name.to_ascii_lowercase(), text(it.value))).collect(),
                });
            }
        }
        Err(match limited.limit() {
            0 => Refusal(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "the request's head is over 16 KiB".to_owned()),
            _ => Refusal::malformed("head"),
        })
    }

    pub fn body(&mut self, head: &Head, limit: usize) -> Result<Vec<u8>, Refusal> {
        let length = match (head.header("content-length"), head.header("transfer-encoding")) {
            (Some(length), None) => Some(length.parse().map_err(|_| Refusal::malformed("Content-Length"))?),
            (None, Some(coding)) if coding.eq_ignore_ascii_case("chunked") => None,
            (None, None) => Some(0),
            _ => return Err(Refusal::malformed("Transfer-Encoding")),
        };
        let stream = self.within(BODY_TIMEOUT);
        let is_waiting = head.header("expect").is_some_and(|it| it.eq_ignore_ascii_case("100-continue"));
        if is_waiting && length.is_none_or(|length| length <= limit as u64) {
            stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = Vec::new();
        if let Some(length) = length {
            return self.append(&mut body, length, limit).map(|()| body);
        }
        loop {
            match httparse::parse_chunk_size(&self.short_line()?) {
                Ok(httparse::Status::Complete((_, 0))) => break,
                Ok(httparse::Status::Complete((_, length))) => self.append(&mut body, length, limit)?,
                _ => return Err(Refusal::malformed("chunk")),
            }
            if self.short_line()? != b"\r\n" {
                return Err(Refusal::malformed("chunk"));
            }
        }
        // Trailers.
        while !self.short_line()?.trim_ascii().is_empty() {}
        Ok(body)
    }

    fn short_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.0.by_ref().take(MAX_HEAD_BYTES).read_until(b'\n', &mut line).map(|_| line)
    }

    fn append(&mut self, body: &mut Vec<u8>, length: u64, limit: usize) -> Result<(), Refusal> {
        if length > (limit - body.len()) as u64 {
            return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the message is over {} MiB", limit >> 20)));
        }
        let read = self.0.by_ref().take(length).read_to_end(body)?;
        if read as u64 == length { Ok(()) } else { Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()) }
    }

    /// A whole response, whose body is JSON or empty.
    pub fn respond(&mut self, status: StatusCode, headers: &[(&str, &str)], json: &[u8]) -> io::Result<()> {
        let length = json.len().to_string();
        let own = [("content-length", length.as_str()), ("content-type", "application/json")];
        self.write(
            &[&head_bytes(status, &[headers, &own[..if json.is_empty() { 1 } else { 2 }]].concat()), json].concat(),
        )
    }

    pub fn start_events(&mut self) -> io::Result<()> {
        self.write(&head_bytes(StatusCode::OK, &[("content-type", "text/event-stream"), ("x-accel-buffering", "no")]))
    }

    /// `data` has no line break.
    pub fn event(&mut self, data: &[u8]) -> io::Result<()> {
        self.write(&[b"event: message\ndata: ", data, b"\n\n"].concat())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.within(BODY_TIMEOUT).write_all(bytes)
    }

    pub fn has_client_left(&self) -> bool {
        match rustix::net::recv(&self.0.get_ref().stream, &mut [0; 1024], RecvFlags::DONTWAIT) {
            Ok((length, _)) => length == 0,
            Err(cause) => !is_transient(&cause.into()),
        }
    }

    pub fn close(mut self) {
        let timed = self.within(LINGER);
        let _ = timed.stream.shutdown(Shutdown::Write).and_then(|()| io::copy(timed, &mut io::sink()));
    }
}

/// Turns a client away without waiting for it.
pub fn turn_away(mut stream: TcpStream) {
    let head = head_bytes(StatusCode::SERVICE_UNAVAILABLE, &[("retry-after", "1"), ("content-length", "0")]);
    let _ = stream.set_nonblocking(true).and_then(|()| stream.write(&head));
    let _ = (stream.shutdown(Shutdown::Write), stream.read(&mut [0; MAX_HEAD_BYTES as usize]));
}

fn head_bytes(status: StatusCode, headers: &[(&str, &str)]) -> Vec<u8> {
    let lines: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncache-control: no-store\r\n{lines}\r\n").into_bytes()
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

/// A deadline for all the calls together, which a trickle of bytes cannot put off.
struct Timed<'a> {
    stream: TcpStream,
    deadline: Instant,
    cancel: &'a Cancel,
}

impl Timed<'_> {
    fn patiently(&mut self, mut call: impl FnMut(&mut TcpStream) -> io::Result<usize>) -> io::Result<usize> {
        while Instant::now() < self.deadline && !self.cancel.requested() {
            match call(&mut self.stream) {
                Err(cause) if is_transient(&cause) => {}
                done => return done,
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.patiently(|stream| stream.read(buffer))
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.patiently(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
