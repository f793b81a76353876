//! A loopback server that answers with a function, and one that makes vectors.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use crate::world::{World, column};

#[derive(Clone)]
pub struct Asked {
    /// With its query.
    pub path: String,
    /// In lower case.
    pub head: String,
    pub body: Value,
    /// From 1.
    pub number: usize,
}

pub struct Site {
    pub port: u16,
    asked: Arc<Mutex<Vec<Asked>>>,
}

pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {status} X\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

pub fn typed(content_type: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    reply(200, &format!("content-type: {content_type}\r\n"), body)
}

pub fn redirect(to: &str) -> Vec<u8> {
    reply(302, &format!("location: {to}\r\n"), "")
}

impl Site {
    /// The connection stays open after the answer, so an empty one is silence.
    pub fn new(answer: impl Fn(&Asked) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::writing(move |asked, stream| stream.write_all(&answer(asked)))
    }

    pub fn writing(answer: impl Fn(&Asked, &mut TcpStream) -> std::io::Result<()> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), asked: Arc::default() };
        let (all, answer) = (Arc::clone(&site.asked), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (all, answer) = (Arc::clone(&all), Arc::clone(&answer));
                thread::spawn(move || {
                    let asked = read(&stream, &all)?;
                    answer(&asked, &mut stream).and_then(|()| stream.read_to_end(&mut Vec::new()))
                });
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }

    /// Each text that it was asked to embed.
    pub fn texts(&self) -> Vec<String> {
        self.asked().iter().flat_map(inputs).collect()
    }
}

fn read(stream: &TcpStream, all: &Mutex<Vec<Asked>>) -> std::io::Result<Asked> {
    let mut reader = BufReader::new(stream);
    let lines = Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let head = lines.join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let path = lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();
    let mut all = all.lock().unwrap();
    let asked = Asked { path, head, body: serde_json::from_slice(&body).unwrap_or_default(), number: all.len() + 1 };
    all.push(asked.clone());
    Ok(asked)
}

pub fn inputs(asked: &Asked) -> Vec<String> {
    serde_json::from_value(asked.body["input"].clone()).unwrap()
}

/// One dimension for each of a few meanings, and one for all else. The list is in reverse, as only `index` tells.
pub fn vectors(asked: &Asked) -> Vec<u8> {
    let texts = inputs(asked);
    assert!(asked.path.ends_with("/v1/embeddings") && texts.iter().all(|text| !text.is_empty()));
    let vector = |text: &str| {
        let has = |words: [&str; 2]| f32::from(words.iter().any(|word| text.contains(word)));
        let meanings = [has(["car", "automobile"]), has(["dog", "hound"])];
        [meanings[0], meanings[1], f32::from(meanings == [0.0; 2])]
    };
    let data = texts.iter().enumerate().rev().map(|(index, text)| json!({"index": index, "embedding": vector(text)}));
    reply(200, "", json!({"data": Vec::from_iter(data), "usage": {"total_tokens": 1000 * texts.len()}}).to_string())
}

/// Has every provider ask this site.
pub fn embed_with(world: &World, site: &Site) {
    world.write(".chime/config.json", json!({"index": {"endpoint": site.url("/v1")}}).to_string());
}

/// The path of each hit of a search in `app`.
#[track_caller]
pub fn found(world: &World, line: &str) -> Vec<String> {
    let run = world.chime(&format!("-C app --json index search {line}"));
    let report = run.report(run.code.min(1));
    assert_eq!(report["hits"] == json!([]), run.code == 1);
    column(&report["hits"], "path").into_iter().map(str::to_owned).collect()
}
