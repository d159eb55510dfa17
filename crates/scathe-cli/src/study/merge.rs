//! `scathe merge`: the report of a job that was played in shards.

use std::path::{Path, PathBuf};

use scathe::lab::Shard;

use super::Outputs;
use crate::console::{Console, Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The files that hold what each --shard printed, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub(crate) fn run(Arguments { shards, outputs }: &Arguments, console: &mut Console<'_>) -> Outcome {
    outputs.check(shards)?;
    let mut unread = None;
    let each = shards.iter().map_while(|path| read(path).map_err(|it| unread = Some(it)).ok());
    let report = Shard::merge(each);
    unread.map_or(Ok(()), Err)?;
    outputs.give(&report?, console)
}

fn read(path: &Path) -> Result<Shard, Failure> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    let decode = |bytes: Vec<u8>| Shard::decode(&encoding_rs::UTF_8.decode(&bytes).0);
    let shard = bytes.and_then(|bytes| decode(bytes).map_err(|error| error.to_string()));
    shard.map_err(|why| Failure::Misuse(format!("cannot merge `{}`: {why}", path.display())))
}
