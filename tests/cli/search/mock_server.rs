//! Provides a mock HTTP server on loopback, and a handler that makes it a fake embedding provider.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::listener::Listener;
use crate::world::{World, column};

/// A request that the mock server received.
#[derive(Clone)]
pub struct Request {
    /// The request's path, including its query.
    pub path: String,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    /// The request's position in order of arrival, counted from 1.
    pub number: usize,
}

/// A mock HTTP server that records each request and answers it with a function.
pub struct MockServer {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
    _listener: Listener,
}

/// Builds an HTTP response. Each line of `headers` must end with CRLF.
pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {status} X\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

/// Builds a 200 response with this content type.
pub fn reply_with_type(content_type: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    reply(200, &format!("content-type: {content_type}\r\n"), body)
}

pub fn redirect(to: &str) -> Vec<u8> {
    reply(302, &format!("location: {to}\r\n"), "")
}

impl MockServer {
    /// Starts a server that sends the bytes that `answer` returns. The connection stays open afterwards, so an empty
    /// answer simulates a server that never responds.
    pub fn new(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::with_raw_handler(move |request, stream| stream.write_all(&answer(request)))
    }

    /// Starts a server that lets `answer` write to the connection itself.
    pub fn with_raw_handler(
        answer: impl Fn(&Request, &mut TcpStream) -> std::io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        let listener = Listener::start(move |mut stream| {
            let request = read_request(&stream, &log)?;
            answer(&request, &mut stream)?;
            stream.read_to_end(&mut Vec::new())
        });
        Self { port: listener.port, requests, _listener: listener }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Returns the requests received so far.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Returns every text that the server was asked to embed.
    pub fn embedded_texts(&self) -> Vec<String> {
        self.requests().iter().flat_map(embedding_inputs).collect()
    }
}

/// Reads one request from `stream`, and records it in `requests`.
fn read_request(stream: &TcpStream, requests: &Mutex<Vec<Request>>) -> std::io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let head = lines.join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let path = lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();

    let mut requests = requests.lock().unwrap();
    let request =
        Request { path, head, body: serde_json::from_slice(&body).unwrap_or_default(), number: requests.len() + 1 };
    requests.push(request.clone());
    Ok(request)
}

/// Returns the texts of one embedding request.
pub fn embedding_inputs(request: &Request) -> Vec<String> {
    serde_json::from_value(request.body["input"].clone()).unwrap()
}

/// Answers an embedding request with three-dimensional vectors: one dimension for cars, one for dogs and one for all
/// other text. The list is reversed, so a client must match vectors to texts by their `index`.
pub fn fake_embeddings(request: &Request) -> Vec<u8> {
    let texts = embedding_inputs(request);
    assert!(request.path.ends_with("/v1/embeddings"));
    assert!(texts.iter().all(|text| !text.is_empty()));
    let vector = |text: &str| {
        let has = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
        let is_car = has(["car", "automobile"]);
        let is_dog = has(["dog", "hound"]);
        [is_car, is_dog, !is_car && !is_dog].map(f32::from)
    };
    let data: Vec<Value> = texts
        .iter()
        .enumerate()
        .rev()
        .map(|(index, text)| json!({"index": index, "embedding": vector(text)}))
        .collect();
    reply(200, "", json!({"data": data, "usage": {"total_tokens": 1000 * texts.len()}}).to_string())
}

/// Configures `site` as the endpoint of every embedding provider.
pub fn embed_with(world: &World, site: &MockServer) {
    world.write(".chime/config.json", json!({"index": {"endpoint": site.url("/v1")}}).to_string());
}

/// Runs `chime index search` in `app`, and returns the path of each hit.
#[track_caller]
pub fn search_paths(world: &World, line: &str) -> Vec<String> {
    let run = world.chime(&format!("-C app --json index search {line}"));
    let report = run.report(run.code.min(1));
    assert_eq!(report["hits"] == json!([]), run.code == 1);
    column(&report["hits"], "path").into_iter().map(str::to_owned).collect()
}
