//! One end of a connection: `renet2`, behind the checks that it lacks.
//!
//! `renet2` 1.0 indexes by a slice's number without checking it, and keeps any number of empty
//! reliable messages. So neither end takes slices, long messages are cut up here, and a server
//! takes nothing reliable: a client says everything again until it is answered.

use std::time::Duration;

use renet2::{Bytes, ChannelConfig, ConnectionConfig, RenetClient, SendType};

use crate::Ending;

/// The longest message that goes in one datagram.
pub(crate) const MESSAGE_BYTES: usize = 1150;

/// The longest datagram that `renet2` writes.
const DATAGRAM_BYTES: usize = 1300;

/// The most that waits to be acknowledged or read.
const BACKLOG_BYTES: usize = 1 << 20;

/// The most that is sent at once.
const FLUSH_BYTES: u64 = 16 << 10;

/// Datagrams that nobody takes are lost past this many.
const OUTBOX: usize = 256;

/// The least time after which a reliable message is sent again.
const RESEND_AFTER: Duration = Duration::from_millis(200);

const UNRELIABLE: u8 = 0;
const RELIABLE: u8 = 1;

/// The first bytes of `renet2`'s unreliable messages, acknowledgements and sequence numbers.
const PLAIN_KINDS: [u8; 3] = [1, 4, 5];
/// That of its reliable messages.
const RELIABLE_KIND: u8 = 0;

/// What has passed through one end of a connection, before a transport adds its own headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The bytes that it has sent.
    pub bytes_sent: u64,
    /// The datagrams that those were in.
    pub datagrams_sent: u64,
    /// The bytes that it has taken.
    pub bytes_received: u64,
    /// The datagrams that those were in.
    pub datagrams_received: u64,
}

#[derive(Debug)]
pub(crate) struct Channel {
    renet: RenetClient,
    takes_reliable: bool,
    is_malformed: bool,
    /// The first pieces of a long reliable message.
    partial: Vec<u8>,
    outbox: Vec<Vec<u8>>,
    pub traffic: Traffic,
}

impl Channel {
    pub(crate) fn of_server() -> Self {
        Self::new(vec![unreliable(), reliable()], vec![unreliable()])
    }

    pub(crate) fn of_client() -> Self {
        Self::new(vec![unreliable()], vec![unreliable(), reliable()])
    }

    fn new(sends: Vec<ChannelConfig>, takes: Vec<ChannelConfig>) -> Self {
        let takes_reliable = takes.iter().any(|channel| channel.channel_id == RELIABLE);
        let mut config = ConnectionConfig::from_channels(takes, sends);
        config.available_bytes_per_tick = FLUSH_BYTES;
        let mut renet = RenetClient::new(config, false);
        renet.set_connected();
        let (partial, outbox, traffic) = Default::default();
        Self { renet, takes_reliable, is_malformed: false, partial, outbox, traffic }
    }

    /// Why it can carry nothing more, if it cannot.
    pub(crate) fn fault(&self) -> Option<Ending> {
        match self.renet.disconnect_reason() {
            Some(renet2::DisconnectReason::SendChannelError { .. }) => Some(Ending::Overrun),
            Some(_) => Some(Ending::Malformed),
            None => self.is_malformed.then_some(Ending::Malformed),
        }
    }

    pub(crate) fn receive(&mut self, datagram: &[u8]) {
        self.traffic.datagrams_received += 1;
        self.traffic.bytes_received += datagram.len() as u64;
        let is_expected =
            |kind: &u8| PLAIN_KINDS.contains(kind) || self.takes_reliable && *kind == RELIABLE_KIND;
        if datagram.len() <= DATAGRAM_BYTES && datagram.first().is_some_and(is_expected) {
            self.renet.process_packet(datagram);
        } else {
            self.is_malformed = true;
        }
    }

    pub(crate) fn next_unreliable(&mut self) -> Option<Bytes> {
        self.renet.receive_message(UNRELIABLE)
    }

    pub(crate) fn next_reliable(&mut self) -> Option<Vec<u8>> {
        loop {
            let piece = self.renet.receive_message(RELIABLE)?;
            let fits = self.partial.len() + piece.len() <= BACKLOG_BYTES;
            let Some((&is_last, bytes)) = piece.split_first().filter(|_| fits) else {
                self.is_malformed = true;
                return None;
            };
            self.partial.extend_from_slice(bytes);
            if is_last != 0 {
                return Some(std::mem::take(&mut self.partial));
            }
        }
    }

    /// Sends a message once. One that is too long for that is sent reliably, which only a server can.
    pub(crate) fn send(&mut self, message: Vec<u8>) {
        if message.len() <= MESSAGE_BYTES {
            self.renet.send_message(UNRELIABLE, message);
        } else if !self.takes_reliable {
            self.send_reliably(&message);
        }
    }

    pub(crate) fn send_reliably(&mut self, message: &[u8]) {
        let mut pieces = message.chunks(MESSAGE_BYTES).peekable();
        while let Some(piece) = pieces.next() {
            let is_last = u8::from(pieces.peek().is_none());
            self.renet.send_message(RELIABLE, [&[is_last], piece].concat());
        }
    }

    /// Lets time pass. What is reliable is not sent again until it has waited for `patience`.
    pub(crate) fn pass(&mut self, elapsed: Duration, patience: Duration) {
        // `renet2` waits for a fixed time, so its clock is slowed for a far peer.
        let pace = RESEND_AFTER.div_duration_f64(patience.max(RESEND_AFTER));
        self.renet.update(elapsed.mul_f64(pace));
    }

    /// Turns what is to be sent into datagrams.
    pub(crate) fn flush(&mut self) {
        for datagram in self.renet.get_packets_to_send() {
            self.traffic.datagrams_sent += 1;
            self.traffic.bytes_sent += datagram.len() as u64;
            if self.outbox.len() < OUTBOX {
                self.outbox.push(datagram.clone());
            }
        }
    }

    /// Sends a last message, several times over, even if the connection has broken.
    pub(crate) fn close_with(&mut self, message: &[u8]) {
        let mut fresh = Self::of_client();
        for _ in 0..5 {
            fresh.send(message.to_vec());
            fresh.flush();
        }
        self.outbox.append(&mut fresh.outbox);
        self.renet.disconnect();
    }

    pub(crate) fn take_datagrams(&mut self) -> std::vec::IntoIter<Vec<u8>> {
        std::mem::take(&mut self.outbox).into_iter()
    }
}

fn unreliable() -> ChannelConfig {
    let send_type = SendType::Unreliable { ordered_reliable_substrate: false };
    ChannelConfig { channel_id: UNRELIABLE, max_memory_usage_bytes: BACKLOG_BYTES, send_type }
}

fn reliable() -> ChannelConfig {
    let send_type = SendType::ReliableOrdered { resend_time: RESEND_AFTER };
    ChannelConfig { channel_id: RELIABLE, max_memory_usage_bytes: BACKLOG_BYTES, send_type }
}
