//! A loopback listener for the fake servers. It closes when its test ends, as a Mac gives all tests 256 files to share.

use std::{
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

pub struct Listener {
    pub port: u16,
    is_closed: Arc<AtomicBool>,
}

impl Listener {
    /// Calls `serve` for each connection, in a thread of its own.
    pub fn start<T>(serve: impl Fn(TcpStream) -> T + Send + Sync + 'static) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let listener = Self { port: socket.local_addr().unwrap().port(), is_closed: Arc::default() };
        let (is_closed, serve) = (Arc::clone(&listener.is_closed), Arc::new(serve));
        thread::spawn(move || {
            for stream in socket.incoming().take_while(|_| !is_closed.load(Ordering::SeqCst)).flatten() {
                let serve = Arc::clone(&serve);
                thread::spawn(move || drop(serve(stream)));
            }
        });
        listener
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // The thread notices only when its wait for a connection ends.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}
