//! Tracks the sessions of legacy HTTP clients, which state their name only once and cancel on another connection.

use std::{collections::HashMap, time::Instant};

use parking_lot::Mutex;

use super::protocol::ClientInfo;
use crate::{
    error::Result,
    mcp::messages::Id,
    sys::{cancel::Cancel, random},
};

/// The most sessions that are kept. A client whose session is evicted must repeat the handshake.
const MAX_SESSIONS: usize = 1024;

struct Session {
    client: ClientInfo,
    last_used: Instant,
    running_calls: HashMap<Id, Cancel>,
}

#[derive(Default)]
pub struct Sessions {
    by_id: Mutex<HashMap<String, Session>>,
}

impl Sessions {
    /// Opens a session and returns its id. At the limit, evicts the least recently used session, preferring one that
    /// has no running call.
    pub fn open(&self, client: ClientInfo) -> Result<String> {
        let session_id = random::token()?;
        let mut sessions = self.by_id.lock();
        if sessions.len() >= MAX_SESSIONS {
            let idlest =
                sessions.iter().min_by_key(|(_, session)| (!session.running_calls.is_empty(), session.last_used));
            if let Some(idlest_id) = idlest.map(|(id, _)| id.clone()) {
                sessions.remove(&idlest_id);
            }
        }
        sessions
            .insert(session_id.clone(), Session { client, last_used: Instant::now(), running_calls: HashMap::new() });
        Ok(session_id)
    }

    /// Returns the session's client, and marks the session as used.
    pub fn client(&self, session_id: &str) -> Option<ClientInfo> {
        let mut sessions = self.by_id.lock();
        let session = sessions.get_mut(session_id)?;
        session.last_used = Instant::now();
        Some(session.client.clone())
    }

    /// Removes the session, and cancels its running calls.
    pub fn end(&self, session_id: &str) {
        if let Some(session) = self.by_id.lock().remove(session_id) {
            for cancel in session.running_calls.values() {
                cancel.request();
            }
        }
    }

    /// Runs `call` with a flag that is set if the client cancels `request_id` or ends the session.
    pub fn run_cancellable<T>(&self, session_id: &str, request_id: &Id, call: impl FnOnce(Cancel) -> T) -> T {
        let cancel = Cancel::default();
        if let Some(session) = self.by_id.lock().get_mut(session_id) {
            session.running_calls.insert(request_id.clone(), cancel.clone());
        }
        let result = call(cancel);
        if let Some(session) = self.by_id.lock().get_mut(session_id) {
            session.running_calls.remove(request_id);
        }
        result
    }

    pub fn cancel(&self, session_id: &str, request_id: &Id) {
        if let Some(session) = self.by_id.lock().get(session_id)
            && let Some(cancel) = session.running_calls.get(request_id)
        {
            cancel.request();
        }
    }
}
