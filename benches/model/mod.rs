//! A fake Anthropic API on loopback that answers at once: first with tool calls, and then with a final message.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Result, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    path::Path,
    thread,
};

use serde_json::{Value, json};

/// A function that chooses the tool calls for a request's body. It returns each call's name and input.
type ChooseCalls = fn(&str) -> Vec<(&'static str, Value)>;

/// Starts the fake, makes it the backend of this home, and returns its URL.
pub fn start(home: &Path, choose_calls: ChooseCalls) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || -> Result<()> {
        for stream in listener.incoming().flatten() {
            answer(stream, choose_calls)?;
        }
        Ok(())
    });

    let key_file = home.join(".chime/env");
    fs::create_dir(home.join(".chime"))?;
    fs::write(&key_file, format!("ANTHROPIC_API_KEY=key\nANTHROPIC_BASE_URL={url}\n"))?;
    fs::set_permissions(&key_file, PermissionsExt::from_mode(0o600))?;
    Ok(url)
}

fn answer(mut stream: TcpStream, choose_calls: ChooseCalls) -> Result<()> {
    let body = read_body(&stream)?;
    let mut blocks = Vec::new();
    // Each user message is followed by one reply with calls, and then by one without.
    if body.rfind("tool_result") > body.rfind("VERDICT: APPROVE\"") {
        blocks.push(json!({"type": "text", "text": "Done.\nVERDICT: APPROVE"}));
    } else {
        for (index, (name, input)) in choose_calls(&body).into_iter().enumerate() {
            blocks.push(json!({"type": "tool_use", "id": format!("toolu_{index}"), "name": name, "input": input}));
        }
    }

    let usage = json!({"input_tokens": 10, "output_tokens": 1});
    let mut events = vec![json!({"type": "message_start", "message": {"usage": usage}})];
    for (index, block) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        if let Some(input) = block.get("input") {
            let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_stop"}));

    let events: String = events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
        .collect();
    stream.write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{events}").as_bytes())
}

fn read_body(stream: &TcpStream) -> Result<String> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok(body)
}
