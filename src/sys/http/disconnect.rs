//! Closes a connection once its caller has dropped the response, which tells the server to stop working on it.

use std::{cell::OnceCell, sync::Weak, time::Duration};

use ureq::{
    Error,
    unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport},
};

/// How long a read blocks before it checks whether the caller is still waiting.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

thread_local! {
    /// A weak reference to the caller of this thread's request. ureq exposes no handle on a socket, but each request
    /// has a thread to itself.
    static CALLER: OnceCell<Weak<()>> = const { OnceCell::new() };
}

/// Makes this thread's blocked reads fail once the last strong reference to `caller` is dropped.
pub fn when_dropped(caller: Weak<()>) {
    let _ = CALLER.with(|cell| cell.set(caller));
}

fn is_caller_waiting() -> bool {
    CALLER.with(|cell| cell.get().is_none_or(|caller| caller.strong_count() > 0))
}

/// A connector that wraps each connection in a [`DisconnectingTransport`].
#[derive(Debug)]
pub struct DisconnectingConnector;

/// A transport whose reads, if they have no timeout of their own, last only while the caller is waiting.
#[derive(Debug)]
pub struct DisconnectingTransport<T>(T);

impl<T: Transport> Connector<T> for DisconnectingConnector {
    type Out = DisconnectingTransport<T>;

    fn connect(&self, _: &ConnectionDetails, inner: Option<T>) -> Result<Option<Self::Out>, Error> {
        Ok(inner.map(DisconnectingTransport))
    }
}

impl<T: Transport> Transport for DisconnectingTransport<T> {
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let has_timeout = !timeout.after.is_not_happening();
        if has_timeout {
            return self.0.await_input(timeout);
        }
        loop {
            match self.0.await_input(NextTimeout { per_read: Some(POLL_INTERVAL.into()), ..timeout }) {
                Err(Error::Timeout(_)) if is_caller_waiting() => {}
                result => return result,
            }
        }
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.0.transmit_output(amount, timeout)
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }

    fn is_tls(&self) -> bool {
        self.0.is_tls()
    }
}
