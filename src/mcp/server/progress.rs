//! Decides when to send a progress notification for a running call, and builds it.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::mcp::messages::{self, Id, Message};

/// The interval between notifications while no item finishes. Clients extend their timeouts while progress arrives.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// The shortest interval between notifications, except before the one for the last item.
const MIN_INTERVAL: Duration = Duration::from_millis(100);

pub struct ProgressTracker {
    /// The client's token, or `None` if the client wants no progress.
    token: Option<Id>,
    total: Option<usize>,
    finished: usize,
    /// The name of the item that finished last.
    last_subject: Option<String>,
    /// The number of heartbeats since an item last finished.
    heartbeats: u32,
    last_sent: Option<SentNotification>,
    started: Instant,
}

struct SentNotification {
    at: Instant,
    finished: usize,
}

impl ProgressTracker {
    pub fn new(token: Option<Id>) -> Self {
        Self {
            token,
            total: None,
            finished: 0,
            last_subject: None,
            heartbeats: 0,
            last_sent: None,
            started: Instant::now(),
        }
    }

    /// Records that `count` items remain, on top of those that have finished.
    pub fn start(&mut self, count: usize) {
        self.total = Some(self.finished + count);
    }

    pub fn advance(&mut self, subject: String) {
        self.finished += 1;
        self.last_subject = Some(subject);
        self.heartbeats = 0;
    }

    /// Returns a notification if one is due, and records it as sent.
    pub fn take_due_notification(&mut self) -> Option<Message> {
        let token = self.token.as_ref()?;
        let is_complete = self.total == Some(self.finished);
        match &self.last_sent {
            None if self.total.is_some() || self.started.elapsed() >= HEARTBEAT_INTERVAL => {}
            Some(sent) if sent.finished < self.finished && (is_complete || sent.at.elapsed() >= MIN_INTERVAL) => {}
            Some(sent) if !is_complete && sent.at.elapsed() >= HEARTBEAT_INTERVAL => self.heartbeats += 1,
            _ => return None,
        }
        self.last_sent = Some(SentNotification { at: Instant::now(), finished: self.finished });

        // Each notification must report more progress than the last, so heartbeats add a fraction that approaches 1.
        let heartbeats = f64::from(self.heartbeats);
        let progress = self.finished as f64 + heartbeats / (heartbeats + 30.0);
        let mut params = json!({"progressToken": token, "progress": progress});
        if let Some(total) = self.total {
            params["total"] = total.into();
        }
        if let Some(subject) = &self.last_subject {
            params["message"] = format!("{subject} is done").into();
        }
        Some(Message::notification(messages::PROGRESS, params))
    }
}
