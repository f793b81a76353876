//! Accepts connections up to a limit, and passes each request that the access policy allows to a handler.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{AccessPolicy, Exchange, Head, Rejection, Response, StatusCode, request::MAX_HEAD_BYTES};
use crate::{
    error::{Error, Result},
    sys::cancel::{Cancel, POLL_INTERVAL},
};

const MAX_CONNECTIONS: usize = 64;
/// How long an idle server waits for a connection before it checks for cancellation.
const ACCEPT_TIMEOUT: Duration = Duration::from_millis(250);

/// The application behind a server. Each request is handled on a thread of its own.
pub trait Handler: Sync {
    /// Answers a request that has passed the access policy. The body has not been read yet. An error closes the
    /// connection and is not reported, since it usually means that the client has disconnected or stalled.
    fn handle(&self, head: &Head, exchange: &mut Exchange) -> io::Result<()>;

    /// Builds the response to a request whose head could not be read, or which the access policy rejected.
    fn rejection_response(&self, rejection: Rejection) -> Response;
}

/// Serves requests until `cancel` is requested, waits for the handlers to return, and then fails with `Interrupted`.
pub fn run(listener: &TcpListener, access: &AccessPolicy, handler: &impl Handler, cancel: &Cancel) -> Result<()> {
    listener.set_nonblocking(true).map_err(|cause| Error::io("listen on", "the socket".as_ref(), &cause))?;
    let open_connections = AtomicUsize::new(0);
    thread::scope(|scope| {
        while !cancel.is_requested() {
            match listener.accept() {
                Ok((stream, _)) if open_connections.load(Relaxed) >= MAX_CONNECTIONS => reject_as_busy(stream),
                Ok((stream, _)) => {
                    let permit = ConnectionPermit::acquire(&open_connections);
                    // If no thread can be started, the connection closes without a response.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || {
                        let _permit = permit;
                        serve_connection(stream, access, handler, cancel);
                    });
                }
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => wait_for_connection(listener),
                // Other errors, such as too many open files, are temporary.
                Err(_) => thread::sleep(POLL_INTERVAL),
            }
        }
    });
    cancel.check()
}

fn wait_for_connection(listener: &TcpListener) {
    let timeout = Timespec::try_from(ACCEPT_TIMEOUT).ok();
    let _ = poll(&mut [PollFd::new(listener, PollFlags::IN)], timeout.as_ref());
}

fn serve_connection(stream: TcpStream, access: &AccessPolicy, handler: &impl Handler, cancel: &Cancel) {
    let Ok(mut exchange) = Exchange::new(stream, cancel) else { return };
    let _ = match read_allowed_head(&mut exchange, access) {
        Ok(head) => handler.handle(&head, &mut exchange),
        Err(rejection) => {
            let mut response = handler.rejection_response(rejection);
            if response.status == StatusCode::UNAUTHORIZED {
                response = response.with_header("www-authenticate", "Bearer realm=\"chime\"");
            }
            exchange.respond(&response)
        }
    };
    exchange.close();
}

fn read_allowed_head(exchange: &mut Exchange, access: &AccessPolicy) -> Result<Head, Rejection> {
    let head = exchange.read_head()?;
    access.check(&head)?;
    Ok(head)
}

/// Answers with 503. This runs on the accepting thread, so it does not wait for the client.
fn reject_as_busy(mut stream: TcpStream) {
    let response = Response::empty(StatusCode::SERVICE_UNAVAILABLE).with_header("retry-after", "1");
    if stream.set_nonblocking(true).is_ok()
        && let Ok(bytes) = response.encode()
    {
        let _ = stream.write(&bytes);
    }
    let _ = stream.shutdown(Shutdown::Write);
    // Closing with unread input would reset the connection, and the client would lose the response.
    let _ = stream.read(&mut [0; MAX_HEAD_BYTES as usize]);
}

/// A guard that counts as one open connection until it is dropped.
struct ConnectionPermit<'a>(&'a AtomicUsize);

impl<'a> ConnectionPermit<'a> {
    fn acquire(open_connections: &'a AtomicUsize) -> Self {
        open_connections.fetch_add(1, Relaxed);
        Self(open_connections)
    }
}

impl Drop for ConnectionPermit<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{error::Code, sys::http::server::BearerToken};

    const ALLOWED_HEADERS: &str = "host: localhost\r\nauthorization: Bearer secret";

    /// A handler whose page shows the path and the query parameter `name`.
    struct EchoPage;

    impl Handler for EchoPage {
        fn handle(&self, head: &Head, exchange: &mut Exchange) -> io::Result<()> {
            let page = format!("<p>{} {:?}</p>", head.path, head.query("name"));
            let response = Response::new(StatusCode::OK, "text/html; charset=utf-8", page);
            exchange.respond(&response.with_header("x-frame-options", "DENY"))
        }

        fn rejection_response(&self, rejection: Rejection) -> Response {
            Response::new(rejection.status, "text/plain", rejection.reason)
        }
    }

    /// Starts a server on a loopback socket, sends it one GET, stops it, and returns the whole response.
    fn get(target: &str, headers: &str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let token = Some(BearerToken::new("secret"));
        let access = AccessPolicy { token, host_names: Vec::new(), listen_address: address.ip(), has_pages: false };
        let cancel = Cancel::default();

        let mut client = TcpStream::connect(address).unwrap();
        client.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        write!(client, "GET {target} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        thread::scope(|scope| {
            let server = scope.spawn(|| run(&listener, &access, &EchoPage, &cancel));
            let response = io::read_to_string(client);
            cancel.request();
            assert_eq!(server.join().unwrap().unwrap_err().code, Code::Interrupted);
            response.unwrap()
        })
    }

    #[test]
    fn a_page_is_served_with_its_decoded_query() {
        let response = get("/projects?tag=x&n%61me=caf%C3%A9+%26+bar?&name=second", ALLOWED_HEADERS);
        let expected = [
            "HTTP/1.1 200 OK",
            "connection: close",
            "cache-control: no-store",
            "x-frame-options: DENY",
            "content-length: 37",
            "content-type: text/html; charset=utf-8",
            "",
            r#"<p>/projects Some("café & bar?")</p>"#,
        ];
        assert_eq!(response, expected.join("\r\n"));
    }

    #[test]
    fn a_missing_parameter_differs_from_an_empty_one() {
        assert!(get("/", ALLOWED_HEADERS).ends_with("<p>/ None</p>"));
        assert!(get("/?name", ALLOWED_HEADERS).ends_with(r#"<p>/ Some("")</p>"#));
    }

    #[test]
    fn a_rejected_request_never_reaches_the_page() {
        for (headers, expected) in [
            ("host: other.test\r\nauthorization: Bearer secret", "403 Forbidden"),
            ("host: localhost\r\nauthorization: Bearer secret\r\norigin: http://other.test", "403 Forbidden"),
            ("host: localhost\r\nauthorization: Bearer wrong", "401 Unauthorized"),
            ("host: localhost", "www-authenticate: Bearer"),
        ] {
            let response = get("/", headers);
            assert!(response.contains(expected), "{response}");
            assert!(!response.contains("<p>"), "{response}");
        }
    }
}
