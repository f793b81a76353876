//! A loopback web server whose paths say how to answer.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

type Requests = Arc<Mutex<Vec<String>>>;

pub struct Server {
    pub port: u16,
    requests: Requests,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Requests::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let requests = Arc::clone(&requests);
                thread::spawn(move || answer(stream, &requests));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(mut stream: TcpStream, requests: &Requests) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<String> = match reader.fill_buf()?.starts_with(b"GET ") {
        true => reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect(),
        false => vec!["? /400".to_owned()],
    };
    requests.lock().unwrap().push(head.join("\n"));
    let seen = || requests.lock().unwrap().len();
    let path = head[0].split(' ').nth(1).unwrap();
    let (status, location) = match path {
        "/silent" => return reader.read_to_end(&mut Vec::new()).map(drop),
        "/loop" => ("302", "/loop"),
        "/sign-in" if head.iter().any(|line| line.to_lowercase() == "cookie: seen=1") => ("200", ""),
        "/sign-in" => ("302", "/sign-in\r\nSet-Cookie: seen=1; Path=/"),
        "/third-time" => (if seen() < 3 { "503" } else { "200" }, ""),
        "/when-twenty-wait" => {
            while seen() < 20 {
                thread::sleep(Duration::from_millis(5));
            }
            ("200", "")
        }
        _ => path.strip_prefix("/to?").map_or((&path[1..4], ""), |location| ("302", location)),
    };
    // The body that it promises never comes, and a health check must not wait for it.
    write!(stream, "HTTP/1.1 {status} X\r\nLocation: {location}\r\nContent-Length: 99\r\n\r\n")?;
    reader.read_to_end(&mut Vec::new()).map(drop)
}
