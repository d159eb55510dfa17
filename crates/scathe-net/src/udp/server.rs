//! A server's socket.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode2::{
    NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
};
use scathe_core::PlayerId;

use super::{Key, NETCODE_PROTOCOL, OPEN, TOKEN_SECONDS, drain, require_loopback, send};
use crate::{Ending, Server, Stage};

/// The most that netcode allows. The server's own limits say how many of them get to play.
const MOST_CONNECTIONS: usize = 1024;

const DATAGRAMS_PER_CALL: usize = 8192;

/// Carries a [`Server`]'s datagrams. Call [`UdpServer::receive`] before each step and [`UdpServer::send`] after.
#[derive(Debug)]
pub struct UdpServer {
    socket: UdpSocket,
    address: SocketAddr,
    netcode: NetcodeServer,
}

impl UdpServer {
    /// Listens on a loopback address, where a client can say which player it is. Port 0 is any free one.
    ///
    /// # Errors
    /// If the address is not a loopback one, or cannot be bound.
    pub fn local(address: SocketAddr, now: Duration) -> io::Result<Self> {
        require_loopback(address)?;
        Self::secure(address, None, &OPEN, now)
    }

    /// Listens on any address, for clients with tokens that `key` made.
    ///
    /// Tokens name the address that clients send to. Give it as `public` if it is not the bound one.
    ///
    /// # Errors
    /// If the address cannot be bound, or stands for every interface and there is no public one.
    pub fn secure(
        address: SocketAddr,
        public: Option<SocketAddr>,
        key: &Key,
        now: Duration,
    ) -> io::Result<Self> {
        if public.unwrap_or(address).ip().is_unspecified() {
            let message = format!("clients cannot send to {address}; give the public address too");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let address = public.unwrap_or(socket.local_addr()?);
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: now,
            max_token_lifetime: TOKEN_SECONDS,
            max_clients: MOST_CONNECTIONS,
            protocol_id: NETCODE_PROTOCOL,
            sockets: vec![ServerSocketConfig::new(vec![address])],
            authentication: ServerAuthentication::Secure { private_key: key.0 },
        });
        Ok(Self { socket, address, netcode })
    }

    /// The address that clients send to.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Hands the server the connections and the datagrams that have come.
    pub fn receive<S: Stage>(&mut self, server: &mut Server<S>, now: Duration) {
        let Self { socket, netcode, .. } = self;
        netcode.update(now.saturating_sub(netcode.current_time()));
        drain(socket, DATAGRAMS_PER_CALL, |from, datagram| {
            act(netcode.process_packet(0, from, datagram), socket, server);
        });
        for (slot, id) in netcode.clients_id_with_slots() {
            act(netcode.update_client(slot, id), socket, server);
        }
    }

    /// Sends what the server has written, and hangs up on the players that it has let go.
    pub fn send<S: Stage>(&mut self, server: &mut Server<S>) {
        let Self { socket, netcode, .. } = self;
        let players: Vec<_> = server.players().collect();
        for (slot, id) in netcode.clients_id_with_slots() {
            for datagram in server.take_datagrams(PlayerId(id)) {
                if let Ok((_, to, sealed)) = netcode.generate_payload_packet(slot, id, &datagram) {
                    send(socket, sealed, to);
                }
            }
            match players.binary_search(&PlayerId(id)) {
                Ok(_) => act(netcode.generate_client_ping(slot, id), socket, server),
                Err(_) => act(netcode.disconnect(id), socket, server),
            }
        }
    }
}

fn act<S: Stage>(result: ServerResult<'_, '_>, socket: &UdpSocket, server: &mut Server<S>) {
    let reply = match result {
        ServerResult::None | ServerResult::Error { .. } => None,
        ServerResult::Payload { client_id, payload } => {
            return server.receive(PlayerId(client_id), payload);
        }
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            // One for whom there is no room is hung up on at the next send.
            let _ = server.connect(PlayerId(client_id));
            Some((payload, addr))
        }
        ServerResult::ClientDisconnected { client_id, addr, payload, .. } => {
            server.disconnect(PlayerId(client_id), Ending::Left);
            payload.map(|payload| (payload, addr))
        }
        ServerResult::ConnectionDenied { addr, payload, .. } => payload.map(|it| (it, addr)),
        ServerResult::ConnectionAccepted { addr, payload, .. }
        | ServerResult::PacketToSend { addr, payload, .. } => Some((payload, addr)),
    };
    reply.into_iter().for_each(|(payload, to)| send(socket, payload, to));
}
