//! Runs a server as a child process, and exchanges one message a line over its stdin and stdout.

use std::path::Path;

use super::{Channel, Deadline, RequestError};
use crate::{
    error::Result,
    mcp::messages::Message,
    sys::line_process::{LineProcess, ReadResult},
};

const MAX_MESSAGE_BYTES: usize = 64 << 20;

pub struct StdioChannel {
    process: LineProcess,
    /// The last line of stdout that was not a message, such as a banner.
    last_stray_line: String,
}

impl StdioChannel {
    pub fn start(command: &str, args: &[String], env: &[(String, String)], folder: &Path) -> Result<Self> {
        let process = LineProcess::start(command, args, env, folder, MAX_MESSAGE_BYTES)?;
        Ok(Self { process, last_stray_line: String::new() })
    }

    /// Returns the output that best explains a failure, as a suffix for an error message. The suffix may be empty.
    fn output_suffix(&self) -> String {
        let stderr = self.process.stderr_tail();
        let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        // A stack trace may follow the line that matters, so the last line that names an error is preferred.
        if let Some(line) = lines.iter().rfind(|line| line.contains("Error:") || line.contains("error:")) {
            format!("; it said: {line}")
        } else if !lines.is_empty() {
            let last_two = &lines[lines.len().saturating_sub(2)..];
            format!("; it said: {}", last_two.join(" "))
        } else if !self.last_stray_line.is_empty() {
            format!("; it printed, and that is no MCP: {}", self.last_stray_line.trim())
        } else {
            String::new()
        }
    }
}

impl Channel for StdioChannel {
    fn send(&mut self, message: Message, _: Vec<(String, String)>, _: Deadline) -> Result<(), RequestError> {
        self.process.send_line(message.into_bytes());
        Ok(())
    }

    fn receive(&mut self, deadline: Deadline) -> Result<Message, RequestError> {
        while !deadline.is_expired() {
            match self.process.read_line() {
                ReadResult::Line(line) => match Message::parse(&line) {
                    Ok(message) => return Ok(message),
                    Err(_) => self.last_stray_line = String::from_utf8_lossy(&line).into_owned(),
                },
                ReadResult::TooLong => return Err(RequestError::Broken("sent a message of over 64 MiB".to_owned())),
                ReadResult::Closed => {
                    let status = match self.process.close_and_wait() {
                        Some(status) => status.to_string(),
                        None => "it closed its output".to_owned(),
                    };
                    return Err(RequestError::Exited(format!("({status}){}", self.output_suffix())));
                }
                ReadResult::Pending => {}
            }
        }
        Err(RequestError::TimedOut(self.output_suffix()))
    }

    fn is_open(&mut self) -> bool {
        self.process.exit_status().is_none()
    }
}
