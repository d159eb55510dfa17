//! Connections over UDP, by the netcode protocol: encrypted, signed, and safe against replays.
//!
//! Nothing here blocks or reads a clock. Each call takes `now`, the time since the Unix epoch.

mod client;
mod server;

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use renetcode2::ConnectToken;
use scathe_core::PlayerId;

pub use client::UdpClient;
pub use server::UdpServer;

/// It is the same in every version, so that the handshake gets to say which version differs.
const NETCODE_PROTOCOL: u64 = u64::from_be_bytes(*b"SCATHE\0\0");

/// How many seconds a token is good for.
const TOKEN_SECONDS: u16 = 300;

/// After this many seconds of silence, either end gives up.
const TIMEOUT_SECONDS: i32 = 10;

/// The secret that a server shares with whatever decides who may play. No player may have it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    /// A new one, from the system's randomness.
    pub fn generate() -> Self {
        Self(renetcode2::generate_random_bytes())
    }

    /// One that was kept.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// What to keep.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    /// A connect token, with which one client can join `server` as `player`, once, within five minutes.
    ///
    /// Hand it over in secret, as by HTTPS.
    ///
    /// # Errors
    /// If it cannot be encrypted.
    pub fn token(
        &self,
        player: PlayerId,
        server: SocketAddr,
        now: Duration,
    ) -> io::Result<Vec<u8>> {
        let (lasts, servers, mut bytes) = (TOKEN_SECONDS.into(), vec![server], Vec::new());
        ConnectToken::generate(
            now,
            NETCODE_PROTOCOL,
            lasts,
            player.0,
            TIMEOUT_SECONDS,
            0,
            servers,
            None,
            &self.0,
        )
        .map_err(io::Error::other)?
        .write(&mut bytes)?;
        Ok(bytes)
    }
}

impl std::fmt::Debug for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Key(..)")
    }
}

/// The key that everybody knows, which is good only within one machine.
const OPEN: Key = Key([0; 32]);

fn require_loopback(address: SocketAddr) -> io::Result<()> {
    if address.ip().is_loopback() {
        return Ok(());
    }
    let message = format!("{address} is beyond this machine, so it takes a key and connect tokens");
    Err(io::Error::new(io::ErrorKind::InvalidInput, message))
}

/// Reads the datagrams that wait, up to `most`, so that a flood cannot keep a tick from running.
fn drain(socket: &std::net::UdpSocket, most: usize, mut take: impl FnMut(SocketAddr, &mut [u8])) {
    let mut buffer = [0; renetcode2::NETCODE_MAX_PACKET_BYTES];
    for _ in 0..most {
        match socket.recv_from(&mut buffer) {
            Ok((length, from)) => take(from, &mut buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            // Some systems report here that an earlier datagram was refused, or that this one was too long.
            Err(_) => {}
        }
    }
}

/// A datagram that cannot be sent is one more that was lost, which the protocol allows for.
fn send(socket: &std::net::UdpSocket, datagram: &[u8], to: SocketAddr) {
    let _ = socket.send_to(datagram, to);
}
