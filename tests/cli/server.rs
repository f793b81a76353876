//! A loopback web server for health checks. The path of a request chooses the response.
//!
//! | path | response |
//! | --- | --- |
//! | `/404`, or any other status | that status |
//! | `/to?URL` | a redirect to the URL |
//! | `/loop` | a redirect to itself |
//! | `/sign-in` | a redirect to itself that sets a cookie, and 200 once the cookie is sent |
//! | `/silent` | none |
//! | `/third-time` | 503 until the server has had three requests, then 200 |
//! | `/when-twenty-wait` | 200, held back until the server has had twenty requests |

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use crate::listener::Listener;

type Requests = Arc<Mutex<Vec<String>>>;

pub struct Server {
    pub port: u16,
    requests: Requests,
    _listener: Listener,
}

impl Server {
    pub fn start() -> Self {
        let requests = Requests::default();
        let log = Arc::clone(&requests);
        let listener = Listener::start(move |stream| answer(stream, &log));
        Self { port: listener.port, requests, _listener: listener }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Returns the request line and the headers of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(mut stream: TcpStream, requests: &Requests) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<String> = if reader.fill_buf()?.starts_with(b"GET ") {
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
    } else {
        // Anything else, such as a TLS handshake, is answered with 400.
        vec!["? /400".to_owned()]
    };
    requests.lock().unwrap().push(head.join("\n"));

    let request_count = || requests.lock().unwrap().len();
    let path = head[0].split(' ').nth(1).unwrap();
    let (status, location) = match path {
        "/silent" => return wait_for_close(reader),
        "/loop" => ("302", "/loop"),
        "/sign-in" if head.iter().any(|line| line.to_lowercase() == "cookie: seen=1") => ("200", ""),
        "/sign-in" => ("302", "/sign-in\r\nSet-Cookie: seen=1; Path=/"),
        "/third-time" if request_count() < 3 => ("503", ""),
        "/third-time" => ("200", ""),
        "/when-twenty-wait" => {
            while request_count() < 20 {
                thread::sleep(Duration::from_millis(5));
            }
            ("200", "")
        }
        _ => match path.strip_prefix("/to?") {
            Some(location) => ("302", location),
            None => (&path[1..4], ""),
        },
    };

    // The response promises a body that never comes, because a health check must not wait for one.
    write!(stream, "HTTP/1.1 {status} X\r\nLocation: {location}\r\nContent-Length: 99\r\n\r\n")?;
    wait_for_close(reader)
}

/// Keeps the connection open until the client closes it.
fn wait_for_close(mut connection: impl Read) -> io::Result<()> {
    connection.read_to_end(&mut Vec::new())?;
    Ok(())
}
