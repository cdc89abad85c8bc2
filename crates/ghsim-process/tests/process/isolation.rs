use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use ghsim_process::{Base, Environment, Error, Io, Isolation, Process, Routing};
use tokio::io::AsyncReadExt;
use tokio::runtime::Handle;

use crate::support::{environment, eventually, stdout};

fn isolated() -> Option<(Arc<Isolation>, Environment)> {
    let isolation = match Isolation::new(&Handle::current()) {
        Err(error @ Error::NoIsolation(_)) => {
            eprintln!("skipped: {error}");
            return None;
        }
        other => Arc::new(other.unwrap()),
    };
    let routing = Routing { isolation: Some(isolation.clone()), ..Routing::default() };
    Some((isolation, environment(&routing, Base::Inherited)))
}

#[tokio::test]
async fn every_name_leads_to_our_listener() {
    let Some((isolation, environment)) = isolated() else { return };
    let listener = isolation.listen(&[443]).unwrap().remove(0);
    std::thread::spawn(move || {
        listener.incoming().take(2).for_each(|client| client.unwrap().write_all(b"hi ").unwrap());
    });
    let script = "cat </dev/tcp/localhost/443; cat </dev/tcp/any.example.test/443; id -u; pwd -P";
    let folder = environment.folder().canonicalize().unwrap();
    let expected = format!("hi hi {}\n{}\n", nix::unistd::geteuid(), folder.display());
    assert_eq!(stdout(&environment, script).await, expected);
}

#[tokio::test]
async fn a_listener_outside_is_out_of_reach() {
    let Some((_, isolated)) = isolated() else { return };
    let outside = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = outside.local_addr().unwrap().port();
    let script = format!("(: </dev/tcp/127.0.0.1/{port}) && echo open || echo closed");
    assert_eq!(stdout(&isolated, &script).await, "closed\n");
    assert_eq!(stdout(&environment(&Routing::default(), Base::Clean), &script).await, "open\n");
}

#[tokio::test]
async fn a_server_inside_is_reached_by_us_and_by_other_commands() {
    let Some((isolation, environment)) = isolated() else { return };
    let mut command = environment.command("node");
    command.args(["-e", "net.createServer(c => c.end('hi')).listen(3000, () => console.log())"]);
    let server = Process::spawn(command, Io::default()).unwrap();
    eventually(|| !server.output().stdout.is_empty()).await;

    assert_eq!(stdout(&environment, "cat </dev/tcp/127.0.0.1/3000").await, "hi");
    let socket = isolation.socket(false).unwrap();
    let mut stream = socket.connect((Ipv4Addr::LOCALHOST, 3000).into()).await.unwrap();
    let mut greeting = String::new();
    stream.read_to_string(&mut greeting).await.unwrap();
    assert_eq!(greeting, "hi");
}
