//! The sessions of legacy HTTP clients, which say their name once and cancel on another connection.

use std::{collections::HashMap, time::Instant};

use parking_lot::{Mutex, MutexGuard};

use super::protocol::Client;
use crate::{
    error::Result,
    mcp::messages::Id,
    sys::{cancel::Cancel, random},
};

/// Past it the idlest is forgotten, and its client does the handshake again.
const MAX_SESSIONS: usize = 1024;

struct Session {
    client: Client,
    last_used: Instant,
    running: HashMap<Id, Cancel>,
}

#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, Session>>);

impl Sessions {
    fn all(&self) -> MutexGuard<'_, HashMap<String, Session>> {
        self.0.lock()
    }

    pub fn open(&self, client: Client) -> Result<String> {
        let (name, mut all) = (random::token()?, self.all());
        if all.len() >= MAX_SESSIONS {
            let idlest = all.iter().min_by_key(|(_, session)| (!session.running.is_empty(), session.last_used));
            if let Some(idlest) = idlest.map(|(name, _)| name.clone()) {
                all.remove(&idlest);
            }
        }
        all.insert(name.clone(), Session { client, last_used: Instant::now(), running: HashMap::new() });
        Ok(name)
    }

    pub fn client(&self, name: &str) -> Option<Client> {
        self.all().get_mut(name).map(|session| {
            session.last_used = Instant::now();
            session.client.clone()
        })
    }

    /// Cancels its calls too.
    pub fn end(&self, name: &str) {
        self.all().remove(name).iter().flat_map(|session| session.running.values()).for_each(Cancel::request);
    }

    /// Runs `work` as the session's request `id`.
    pub fn running<T>(&self, name: &str, id: &Id, work: impl FnOnce(Cancel) -> T) -> T {
        let cancel = Cancel::default();
        if let Some(session) = self.all().get_mut(name) {
            session.running.insert(id.clone(), cancel.clone());
        }
        let result = work(cancel);
        if let Some(session) = self.all().get_mut(name) {
            session.running.remove(id);
        }
        result
    }

    pub fn cancel(&self, name: &str, id: &Id) {
        if let Some(cancel) = self.all().get(name).and_then(|session| session.running.get(id)) {
            cancel.request();
        }
    }
}
