//! A model on loopback that answers at once: some tool calls, and then a word.

use std::{
    io::{BufRead, BufReader, Read, Result, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use serde_json::{Value, json};

/// From the request's body, each call's name and input.
type Calls = fn(&str) -> Vec<(&'static str, Value)>;

fn answer(mut stream: TcpStream, calls: Calls) -> Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    let call =
        |(at, (name, input))| json!({"type": "tool_use", "id": format!("toolu_{at}"), "name": name, "input": input});
    let blocks = match body.contains("tool_result") {
        true => vec![json!({"type": "text", "text": "Done.\nVERDICT: APPROVE"})],
        false => calls(&body).into_iter().enumerate().map(call).collect(),
    };
    let blocks = blocks
        .iter()
        .enumerate()
        .map(|(at, block)| json!({"type": "content_block_start", "index": at, "content_block": block}));
    let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 10, "output_tokens": 1}}});
    let events = [start].into_iter().chain(blocks).chain([json!({"type": "message_stop"})]);
    let events: String = events.map(|event| format!("data: {event}\n\n")).collect();
    stream.write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{events}").as_bytes())
}

/// Makes it the backend of this home, and gives its address.
pub fn start(home: &Path, calls: Calls) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || listener.incoming().flatten().try_for_each(|stream| answer(stream, calls)));
    let keys = home.join(".chime/env");
    std::fs::create_dir(home.join(".chime"))?;
    std::fs::write(&keys, format!("ANTHROPIC_API_KEY=key\nANTHROPIC_BASE_URL={url}\n"))?;
    std::fs::set_permissions(&keys, PermissionsExt::from_mode(0o600)).map(|()| url)
}
