//! Remotes that want a password or never answer, played by a server on the loopback interface.

use std::{
    io::{BufRead, BufReader, ErrorKind, Read, Write},
    net::{TcpListener, TcpStream},
    process::Stdio,
    sync::mpsc::{Receiver, channel},
};

use super::Clones;
use crate::support::{BINARY, Reply};

const UNAUTHORIZED: &str = "HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic \
    realm=\"notes\"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

/// Points our clone at a server that gives every request `answer`, and passes on each request with
/// its connection.
fn serve(clones: &Clones, user_info: &str, answer: &'static str) -> Receiver<(String, TcpStream)> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!(
        "http://{user_info}{}/notes.git",
        listener.local_addr().unwrap()
    );
    clones.ours.git(&["remote", "set-url", "origin", &url]);
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let _ = sender.send((request, stream.try_clone().unwrap()));
            let _ = stream.write_all(answer.as_bytes());
        }
    });
    requests
}

#[test]
fn nobody_is_prompted_without_a_terminal() {
    let clones = Clones::with(&[]);
    let _requests = serve(&clones, "", UNAUTHORIZED);
    clones
        .ours
        .write_script("../askpass", "touch \"$HOME/asked\"; echo x");
    let askpass = clones.ours.home().join("askpass");
    clones
        .ours
        .git(&["config", "core.askPass", askpass.to_str().unwrap()]);
    clones.ours.set_env("GIT_ASKPASS", &askpass);
    clones.ours.set_env("SSH_ASKPASS", &askpass);
    clones.pull_fails("fetch_failed", &[]);
    assert_eq!(
        clones.sync(&["--direction", "push"]).exits(1)["push"]["reason"],
        "push_failed"
    );
    assert_eq!(
        clones.sync(&["--dry-run"]).exits(1)["pull"]["reason"],
        "fetch_failed"
    );
    assert!(!clones.ours.exists("../asked"));
    clones.ours.try_git(&["fetch"]);
    assert!(clones.ours.exists("../asked"), "plain git asks");
}

#[test]
fn a_credential_helper_still_answers() {
    let clones = Clones::with(&[]);
    let requests = serve(&clones, "", UNAUTHORIZED);
    clones.ours.git(&[
        "config",
        "credential.helper",
        "!f() { echo username=me; echo password=pw; }; f",
    ]);
    clones.pull_fails("fetch_failed", &[]);
    assert!(
        requests
            .try_iter()
            .any(|(request, _)| request.contains("Basic bWU6cHc="))
    );
}

#[test]
fn a_token_in_the_url_is_in_no_report_even_if_the_server_repeats_it() {
    let answer = "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: 47\r\n\
        Connection: close\r\n\r\nt0ken-value is no good for http://a:other@host/";
    for user_info in ["me:t0ken-value@", "t0ken-value@"] {
        let clones = Clones::with(&[]);
        let _requests = serve(&clones, user_info, answer);
        for options in [&["sync", "--json"][..], &["sync", "--direction", "push"]] {
            let text = clones.ours.text(options);
            assert!(
                text.contains("*** is no good for http://***@host") && !text.contains("t0ken"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_silent_remote_times_out_and_no_process_is_left() {
    let clones = Clones::with(&[]);
    let requests = serve(&clones, "", "");
    clones
        .ours
        .git(&["config", "rebaseSafe.remoteTimeout", "soon"]);
    clones.ours.refused("usage", &["sync"]);
    clones
        .ours
        .git(&["config", "rebaseSafe.remoteTimeout", "1"]);
    let pull = clones.pull_fails("fetch_failed", &[])["pull"].clone();
    let push = clones.sync(&["--direction", "push"]).exits(1)["push"].clone();
    assert!(push["reason"] == "push_failed" && push["remote_reached"] == false);
    for leg in [pull, push] {
        assert!(
            leg["hint"]
                .as_str()
                .unwrap()
                .contains("Timed out after 1 s"),
            "{leg}"
        );
    }
    for (_, mut connection) in requests.try_iter() {
        connection
            .set_read_timeout(Some(std::time::Duration::from_secs(20)))
            .unwrap();
        let read = match connection.read(&mut [0]) {
            // Windows resets the connections of a process that is killed.
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::ConnectionReset => 0,
            read => read.unwrap(),
        };
        assert_eq!(read, 0, "git's transport has hung up");
    }
}

#[test]
fn a_slow_remote_that_shows_life_is_waited_for() {
    let clones = Clones::with(&[]);
    clones.ours.write_script(
        "../remote.git/hooks/pre-receive",
        "for n in 1 2 3 4 5 6; do echo $n; sleep 0.5; done",
    );
    clones
        .ours
        .git(&["config", "rebaseSafe.remoteTimeout", "2"]);
    clones.ours.commit("Ours", &[]);
    clones.synced(&[]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs signals")]
fn an_interrupt_ends_the_fetch_and_still_reports() {
    let clones = Clones::with(&[]);
    let requests = serve(&clones, "", "");
    let sync = clones
        .ours
        .command(BINARY)
        .args(["sync", "--json"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _held = requests.recv().unwrap();
    assert!(
        clones
            .ours
            .sh(&format!("kill -INT {}", sync.id()))
            .status
            .success()
    );
    let reply = Reply::new(sync.wait_with_output().unwrap()).exits(1);
    assert!(
        reply["pull"]["reason"] == "fetch_failed"
            && reply["pull"]["hint"]
                .as_str()
                .unwrap()
                .contains("cancelled")
    );
}

#[test]
#[ignore = "needs ps"]
#[cfg(unix)] // It needs a pseudo-terminal.
fn a_timeout_at_a_terminal_also_ends_ssh() {
    let clones = Clones::with(&[]);
    // It connects to nothing, and outlives the terminal's hangup so that only we can end it.
    let ssh = "trap '' HUP; trap 'echo ssh was ended >/dev/tty; exit' TERM; sleep 20 & wait";
    clones.ours.write_script("../ssh", ssh);
    clones.ours.git(&["config", "core.sshCommand", "../ssh"]);
    clones.ours.git(&["config", "ssh.variant", "simple"]);
    clones
        .ours
        .git(&["config", "rebaseSafe.remoteTimeout", "1"]);
    clones
        .ours
        .git(&["remote", "set-url", "origin", "ssh://127.0.0.1/notes.git"]);
    let mut shell = clones.ours.command("sh");
    shell.args(["-c", "\"$0\" sync; read line", BINARY]);
    crate::frontends::terminal::Terminal::run(shell).expect("ssh was ended");
}
