//! Times one turn with one tool call against an instant server, beside one `curl`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{
    io::{BufRead, BufReader, Read, Result, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
};

use rig::{Bench, CHIME};
use serde_json::json;

fn answer(mut stream: TcpStream) -> Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    let block = match body.contains("tool_result") {
        true => json!({"type": "text", "text": "You have no projects."}),
        false => json!({"type": "tool_use", "id": "toolu_1", "name": "projects_list", "input": {}}),
    };
    let events = [
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 10, "output_tokens": 1}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "message_stop"}),
    ];
    let events: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    stream.write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{events}").as_bytes())
}

fn main() -> Result<()> {
    let (bench, listener) = (Bench::new()?, TcpListener::bind("127.0.0.1:0")?);
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || listener.incoming().flatten().try_for_each(answer));
    let keys = bench.home.join(".chime/env");
    std::fs::create_dir(bench.home.join(".chime"))?;
    std::fs::write(&keys, format!("ANTHROPIC_API_KEY=key\nANTHROPIC_BASE_URL={url}\n"))?;
    std::fs::set_permissions(&keys, PermissionsExt::from_mode(0o600))?;
    let ask = [CHIME, "ask", "list my projects"];
    let [curl, turn] = bench.medians(51, [&["curl", "-s", "-d", "{}", &url], &ask])?;
    println!("curl {curl:.1} ms");
    println!("a turn {turn:.1} ms, {:.1} times as long, peak memory {}", turn / curl, bench.peak_memory(&ask));
    Ok(())
}
