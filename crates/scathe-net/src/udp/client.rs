//! A client's socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode2::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};
use scathe_core::PlayerId;

use super::{OPEN, drain, require_loopback, send};
use crate::{Client, Ending, Stage};

const DATAGRAMS_PER_CALL: usize = 1024;

/// Carries a [`Client`]'s datagrams. Call [`UdpClient::receive`] before each update and [`UdpClient::send`] after.
#[derive(Debug)]
pub struct UdpClient {
    socket: UdpSocket,
    netcode: NetcodeClient,
}

impl UdpClient {
    /// Connects to a [`UdpServer::local`](super::UdpServer::local), as any player.
    ///
    /// # Errors
    /// If the address is not a loopback one, or no socket can be had.
    pub fn local(server: SocketAddr, player: PlayerId, now: Duration) -> io::Result<Self> {
        require_loopback(server)?;
        Self::secure(&OPEN.token(player, server, now)?, now)
    }

    /// Connects to the server that a token from [`Key::token`](super::Key::token) names.
    ///
    /// # Errors
    /// If the bytes are not a token, or no socket can be had.
    pub fn secure(mut token: &[u8], now: Duration) -> io::Result<Self> {
        let invalid = || io::Error::new(io::ErrorKind::InvalidData, "this is not a connect token");
        let connect_token = ConnectToken::read(&mut token).map_err(|_| invalid())?;
        let server = connect_token.server_addresses[0].ok_or_else(invalid)?;
        let netcode = NetcodeClient::new(now, ClientAuthentication::Secure { connect_token })
            .map_err(|_| invalid())?;
        let own: IpAddr = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, netcode })
    }

    /// Hands the client the datagrams that have come, and ends it if the connection is gone.
    pub fn receive<S: Stage>(&mut self, client: &mut Client<S>, now: Duration) {
        let Self { socket, netcode } = self;
        drain(socket, DATAGRAMS_PER_CALL, |from, datagram| {
            if from == netcode.server_addr()
                && let Some(payload) = netcode.process_packet(datagram)
            {
                client.receive(payload);
            }
        });
        netcode.update(now.saturating_sub(netcode.current_time()));
        if let Some(reason) = netcode.disconnect_reason() {
            client.lose(match reason {
                DisconnectReason::DisconnectedByClient => Ending::Left,
                DisconnectReason::DisconnectedByServer => {
                    Ending::Closed("it is full or gone".into())
                }
                DisconnectReason::ConnectionDenied => {
                    Ending::Closed("it is full, or this player or token is in use".into())
                }
                _ => Ending::TimedOut,
            });
        }
    }

    /// Sends what the client has written.
    pub fn send<S: Stage>(&mut self, client: &mut Client<S>) {
        let Self { socket, netcode } = self;
        for datagram in client.take_datagrams() {
            if let Ok((to, sealed)) = netcode.generate_payload_packet(&datagram) {
                send(socket, sealed, to);
            }
        }
        if let Some((ping, to)) = netcode.generate_ping() {
            send(socket, ping, to);
        }
    }
}
