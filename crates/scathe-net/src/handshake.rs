//! How a connection begins and ends.

use std::collections::BTreeMap;
use std::fmt;

use scathe_core::Rules;
use serde::{Deserialize, Serialize};

/// The version of the protocol. A server takes only clients of its own.
pub const PROTOCOL: u16 = 1;

/// Content with more records than this is told apart by its hash alone.
const MOST_RECORDS: usize = 8192;

/// How many records a message names before it only counts them.
const NAMED: usize = 5;

/// Why a connection is over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// The two ends speak different versions. This stays first, so that every version can read it.
    #[error("the server speaks protocol {server} and the client {client}; update the older one")]
    #[non_exhaustive]
    Version {
        /// The server's [`PROTOCOL`].
        server: u16,
        /// The client's.
        client: u16,
    },
    /// The client left, or its transport lost it.
    #[error("the player left")]
    Left,
    /// Nothing came for too long, or the client did not come back with the server's content.
    #[error("the connection timed out")]
    TimedOut,
    /// The other end sent what no such program sends.
    #[error("a message was malformed")]
    Malformed,
    /// The client did not take what it was sent, until too much was waiting.
    #[error("the client fell too far behind")]
    Overrun,
    /// The game closed it, for this reason.
    #[error("the server closed the connection: {}", .0.escape_debug())]
    Closed(String),
}

impl Ending {
    /// With no more of its reason than fits in a datagram.
    pub(crate) fn shortened(mut self) -> Self {
        if let Self::Closed(reason) = &mut self {
            reason.truncate(reason.floor_char_boundary(1000));
        }
        self
    }
}

/// A digest of each record, by registry and key.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    hash: u64,
    records: BTreeMap<String, u32>,
}

impl Manifest {
    pub(crate) fn of(rules: &Rules) -> Self {
        let mut records = digests(rules);
        if records.len() > MOST_RECORDS {
            records.clear();
        }
        Self { hash: rules.hash(), records }
    }
}

fn digests(rules: &Rules) -> BTreeMap<String, u32> {
    let named =
        |(registry, key, digest): (&str, &str, u64)| (format!("{registry}/{key}"), digest as u32);
    rules.fingerprints().map(named).collect()
}

/// How a client's content differs from its server's. Records are named as `abilities/hunt:dodge`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The hash of the server's content.
    pub server: u64,
    /// The hash of the client's.
    pub client: u64,
    /// The records that both have, and that say different things.
    pub changed: Vec<String>,
    /// Those that only the server has.
    pub missing: Vec<String>,
    /// Those that only the client has.
    pub extra: Vec<String>,
}

impl Mismatch {
    pub(crate) fn between(server: Manifest, client: &Rules) -> Self {
        let mut own = if server.records.is_empty() { BTreeMap::new() } else { digests(client) };
        let (mut changed, mut missing) = (Vec::new(), Vec::new());
        for (name, digest) in server.records {
            match own.remove(&name) {
                None => missing.push(name),
                Some(own) if own != digest => changed.push(name),
                Some(_) => {}
            }
        }
        let extra = own.into_keys().collect();
        Self { server: server.hash, client: client.hash(), changed, missing, extra }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { server, client, changed, missing, extra } = self;
        write!(f, "the server's content is {server:016x} and this client's is {client:016x}")?;
        let lists =
            [("changed", changed), ("only on the server", missing), ("only on the client", extra)];
        for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            let shown = names.iter().take(NAMED).map(|name| format!("`{}`", name.escape_debug()));
            write!(f, "; {label}: {}", shown.collect::<Vec<_>>().join(", "))?;
            if names.len() > NAMED {
                write!(f, " and {} more", names.len() - NAMED)?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Mismatch {}
