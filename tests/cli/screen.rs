//! A terminal, which tmux provides and reads back.

use crate::world::{World, until};

pub struct Screen<'a>(&'a World);

impl<'a> Screen<'a> {
    pub fn running(world: &'a World, line: &str) -> Self {
        let screen = Self(world);
        world.write("start", format!("trap : INT; {line}; echo exit $?; sleep 600"));
        screen.tmux(&["-u", "-f", "/dev/null", "new-session", "-d", "-x", "60", "-y", "80", "sh start"]);
        screen
    }

    pub fn tmux(&self, words: &[&str]) -> String {
        self.0.run(self.0.command("tmux").env("LANG", "C.UTF-8").args(["-S", "socket"]).args(words)).stdout
    }

    pub fn text(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J"]).trim_end().to_owned()
    }

    #[track_caller]
    pub fn shows(&self, wanted: &str) -> &Self {
        until(|| self.text().contains(wanted));
        self
    }

    #[track_caller]
    pub fn at_prompt(&self) -> &Self {
        until(|| self.text().ends_with("\n>"));
        self
    }

    pub fn keys(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        let text = self.text();
        self.tmux(&["kill-server"]);
        if std::thread::panicking() {
            let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
        }
    }
}
