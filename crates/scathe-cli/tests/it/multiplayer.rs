//! The real server and bots, as processes that talk over loopback.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::shell::{Desk, Output, SCENARIO, repository, scathe};

const PACK: &str = "tests/packs/skirmish";
const FIELD: &str = "tests/packs/skirmish/scenarios/field.ron";

/// A server on a free port, which stops by itself, or sooner if its test is done with it.
struct Serving {
    child: Child,
    err: BufReader<ChildStderr>,
    address: String,
}

impl Serving {
    fn start(seconds: &str, more: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_scathe"))
            .current_dir(repository())
            .args([
                "serve",
                FIELD,
                "--bind",
                "127.0.0.1:0",
                "--format",
                "json",
                "--seconds",
                seconds,
            ])
            .args(more)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut err, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        err.read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on ").expect(&line).to_owned();
        Self { child, err, address }
    }

    fn bot(&self, pack: &str, more: &[&str]) -> Output {
        let common = ["bot", pack, "--server", &self.address, "--format", "json"];
        scathe(repository(), &[&common, more].concat())
    }

    fn finish(mut self) -> Output {
        let (mut out, mut err) = (String::new(), String::new());
        self.child.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        self.err.read_to_string(&mut err).unwrap();
        Output { code: self.child.wait().unwrap().code().unwrap(), out, err }
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_server_and_two_bots_fight_and_stop_by_themselves() {
    let server = Serving::start("8", &[]);
    let bots = std::thread::scope(|scope| {
        let server = &server;
        // The first leaves when its time is up, and the second when the server's is.
        let join = |(player, seconds)| {
            scope.spawn(move || server.bot(PACK, &["--player", player, "--seconds", seconds]))
        };
        [("1", "6"), ("2", "60")].map(join).map(|bot| bot.join().unwrap())
    });
    let served = server.finish();
    assert_eq!(served.code, 0, "{}", served.err);
    assert!(bots[1].err.contains("its time is up"), "{}", bots[1].err);
    for (bot, score) in bots.iter().zip([0, 1].map(|at| served.json()["players"][at].clone())) {
        assert_eq!(bot.code, 0, "{}", bot.err);
        let (report, count) = (bot.json(), |value: &serde_json::Value| value.as_u64().unwrap());
        assert_eq!((&report["player"], count(&score["joins"])), (&score["player"], 1));
        assert!(
            count(&report["accepted"]) > 0 && count(&score["abilities"]) > 0,
            "{report} {score}"
        );
        assert!((1..=count(&score["hits"])).contains(&count(&report["hits"])), "{report} {score}");
    }
}

#[test]
fn a_bot_with_other_content_is_told_what_differs() {
    let output = Serving::start("60", &[]).bot("packs/duel", &["--seconds", "30"]);
    assert_eq!(output.code, 1, "{}", output.err);
    assert!(
        output.err.contains("only on the server: `abilities/skirmish:burst`"),
        "{}",
        output.err
    );
}

#[test]
fn a_server_with_a_key_takes_only_its_tokens() {
    let folder = tempfile::tempdir().unwrap();
    let [key, wrong] = ["key", "wrong"].map(|it| folder.path().join(it).display().to_string());
    std::fs::write(&wrong, [7; 32]).unwrap();
    let server = Serving::start("60", &["--key", &key]);
    for credentials in [&[][..], &["--key", &wrong]] {
        let refused = server.bot(PACK, &[credentials, &["--seconds", "1"]].concat());
        assert!(refused.code == 2 && refused.err.contains("nothing answered"), "{}", refused.err);
    }
    let newcomer = server.bot(PACK, &["--key", &key, "--player", "9", "--seconds", "3"]);
    assert_eq!(newcomer.json()["player"], 9, "{}", newcomer.err);

    #[expect(clippy::disallowed_types, reason = "a token expires by the wall's clock")]
    let now = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap();
    let secret =
        scathe::net::udp::Key::from_bytes(std::fs::read(&key).unwrap().try_into().unwrap());
    let token = secret.token(scathe::PlayerId(5), server.address.parse().unwrap(), now).unwrap();
    std::fs::write(&wrong, token).unwrap();
    let join = || scathe(repository(), &["bot", PACK, "--token", &wrong, "--seconds", "3"]);
    assert!(join().out.starts_with("player 5:"));
    assert_eq!(join().code, 2, "a token is good once");
}

#[test]
fn what_cannot_be_served_says_why() {
    let desk = Desk::new();
    let serve = |more: &[&str]| {
        desk.scathe(
            &[&["serve", SCENARIO, "--bind", "127.0.0.1:0", "--seconds", "0"], more].concat(),
        )
    };
    desk.write("short", "abc");
    for (more, code, words) in [
        (&[][..], 2, "nobody to play"),
        (&["--archetype", "game:her"], 2, "did you mean `game:hero`"),
        (&["--archetype", "game:hero", "--key", "short"], 2, "is not a key"),
        (&["--archetype", "game:hero", "--speed", "q.stat('this', 'game:pace')"], 1, "game:pace"),
        (&["--archetype", "game:hero", "--speed", "3"], 0, "listening on"),
    ] {
        let output = serve(more);
        assert!(output.code == code && output.err.contains(words), "{more:?}: {}", output.err);
    }
}
