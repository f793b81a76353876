//! Closes a connection whose response nobody waits for any more. That is how a server learns to stop its work.

use std::{cell::OnceCell, sync::Weak, time::Duration};

use ureq::{
    Error,
    unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport},
};

const LOOK_EVERY: Duration = Duration::from_millis(200);

thread_local! {
    /// ureq gives no handle on a socket, but each exchange has a thread to itself.
    static INTEREST: OnceCell<Weak<()>> = const { OnceCell::new() };
}

/// This thread's reads go on only while `interest` lives.
pub fn unless(interest: Weak<()>) {
    let _ = INTEREST.with(|cell| cell.set(interest));
}

#[derive(Debug)]
pub struct HangingUp;

#[derive(Debug)]
pub struct Watched<T>(T);

impl<T: Transport> Connector<T> for HangingUp {
    type Out = Watched<T>;

    fn connect(&self, _: &ConnectionDetails, inner: Option<T>) -> Result<Option<Self::Out>, Error> {
        Ok(inner.map(Watched))
    }
}

impl<T: Transport> Transport for Watched<T> {
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        if !timeout.after.is_not_happening() {
            return self.0.await_input(timeout);
        }
        let is_wanted = || INTEREST.with(|cell| cell.get().is_none_or(|interest| interest.strong_count() > 0));
        loop {
            match self.0.await_input(NextTimeout { per_read: Some(LOOK_EVERY.into()), ..timeout }) {
                Err(Error::Timeout(_)) if is_wanted() => {}
                done => return done,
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
