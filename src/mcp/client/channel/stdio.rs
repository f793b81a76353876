//! A server that is a program, with one message on each line.

use std::path::Path;

use super::{Channel, RequestError, Wait};
use crate::{
    error::Result,
    mcp::messages::Message,
    sys::line_process::{LineProcess, ReadResult},
};

const MAX_MESSAGE_BYTES: usize = 64 << 20;

pub struct Stdio {
    program: LineProcess,
    /// The last line of stdout that was no message, such as a banner.
    noise: String,
}

impl Stdio {
    pub fn start(command: &str, args: &[String], env: &[(String, String)], folder: &Path) -> Result<Self> {
        Ok(Self { program: LineProcess::start(command, args, env, folder, MAX_MESSAGE_BYTES)?, noise: String::new() })
    }

    fn last_words(&self) -> String {
        let stderr = self.program.last_words();
        let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        // A stack trace may follow the line that matters.
        let complaint = lines.iter().rposition(|line| line.contains("Error:") || line.contains("error:"));
        match complaint.map_or(&lines[lines.len().saturating_sub(2)..], |at| &lines[at..=at]) {
            [] if self.noise.is_empty() => String::new(),
            [] => format!("; it printed, and that is no MCP: {}", self.noise.trim()),
            last => format!("; it said: {}", last.join(" ")),
        }
    }
}

impl Channel for Stdio {
    fn send(&mut self, message: Message, _: Vec<(String, String)>, _: Wait) -> Result<(), RequestError> {
        self.program.say(message.into_bytes());
        Ok(())
    }

    fn receive(&mut self, wait: Wait) -> Result<Message, RequestError> {
        while !wait.is_over() {
            match self.program.listen() {
                ReadResult::Line(line) => match Message::parse(&line) {
                    Ok(message) => return Ok(message),
                    Err(_) => self.noise = String::from_utf8_lossy(&line).into_owned(),
                },
                ReadResult::TooLong => return Err(RequestError::Broken("sent a message of over 64 MiB".to_owned())),
                ReadResult::End => {
                    let how =
                        self.program.hang_up().map_or("it closed its output".to_owned(), |status| status.to_string());
                    return Err(RequestError::Ended(format!("({how}){}", self.last_words())));
                }
                ReadResult::Nothing => {}
            }
        }
        Err(RequestError::Silent(self.last_words()))
    }

    fn is_open(&mut self) -> bool {
        self.program.status().is_none()
    }
}
