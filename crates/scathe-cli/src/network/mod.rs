//! `scathe serve` and `scathe bot`, and the clock and the key that they share.
#![expect(clippy::disallowed_types, reason = "a live game runs on the wall's clock")]

pub(crate) mod bot;
mod lobby;
pub(crate) mod serve;

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use scathe::net::udp::Key;

use crate::console::Failure;
use crate::files;

const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// A loop that is this far behind gives up the time, and does not race through it.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

/// Runs a loop at a steady rate, for some time or for ever.
struct Pace {
    /// The wall's clock is read once, so that setting it does not time anybody out.
    epoch: Duration,
    start: Instant,
    period: Duration,
    next: Duration,
    end: Option<Duration>,
}

impl Pace {
    fn new(period: Duration, end: Option<Duration>) -> Self {
        let epoch = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self { epoch, start: Instant::now(), period, next: Duration::ZERO, end }
    }

    /// The time since the Unix epoch.
    fn now(&self) -> Duration {
        self.epoch + self.start.elapsed()
    }

    /// Waits for the next turn, unless the time is up.
    fn turn(&mut self) -> Option<Duration> {
        let elapsed = self.start.elapsed();
        if elapsed > self.next + LONGEST_CATCH_UP {
            self.next = elapsed;
        }
        std::thread::sleep(self.next.saturating_sub(elapsed));
        let is_over = self.end.is_some_and(|end| self.next >= end);
        self.next += self.period;
        (!is_over).then(|| self.now())
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or_else(|| "give a number of seconds, from 0 up".to_owned())
}

fn read_key(file: &Path) -> Result<Key, Failure> {
    files::read(file)?.try_into().map(Key::from_bytes).map_err(|_| {
        Failure::Misuse(format!("`{}` is not a key, which is 32 random bytes", file.display()))
    })
}
