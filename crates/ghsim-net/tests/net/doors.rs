use std::net::TcpStream;
use std::process::Command;

use crate::support::{Server, stdout};

#[test]
fn a_proxy_client_reaches_every_github_host() {
    let server = Server::start();
    for host in [
        "github.com",
        "api.github.com",
        "uploads.github.com",
        "codeload.github.com",
        "gist.github.com",
        "raw.githubusercontent.com",
        "results-receiver.actions.githubusercontent.com",
    ] {
        for scheme in ["https", "http"] {
            let url = format!("{scheme}://{host}/a");
            assert_eq!(stdout(server.curl(&["-x", &server.url(), &url])), format!("GET {url} 0 -"));
        }
    }
    assert_eq!(server.crossings(), []);
}

#[test]
fn the_same_port_is_a_base_url_and_a_tls_endpoint() {
    let server = Server::start();
    let port = server.address.port();
    for base in ["http://127.0.0.1", "http://localhost", "https://127.0.0.1", "https://localhost"] {
        let url = format!("{base}:{port}/a");
        assert_eq!(stdout(server.curl(&[&url])), format!("GET {url} 0 -"));
        assert_eq!(stdout(server.curl(&["-x", &server.url(), &url])), format!("GET {url} 0 -"));
    }
    let redirect = format!("::{}", server.address);
    let answer = stdout(server.curl(&["--connect-to", &redirect, "https://api.github.com/a"]));
    assert_eq!(answer, "GET https://api.github.com/a 0 -");
}

#[test]
fn plain_http_over_the_unix_socket_counts_as_https() {
    let server = Server::start();
    let socket = server.folder.path().join("gh.sock");
    server.port.listen_unix(&socket, Some("gh".into())).unwrap();
    let answer =
        server.curl(&["--unix-socket", socket.to_str().unwrap(), "http://api.github.com/a"]);
    assert_eq!(stdout(answer), "GET https://api.github.com/a 0 gh");
}

#[test]
fn the_user_name_of_the_proxy_marks_the_connection() {
    let server = Server::start();
    let proxy = format!("http://job-7:x@{}", server.address);
    for url in ["https://github.com/a", "http://github.com/a"] {
        assert_eq!(stdout(server.curl(&["-x", &proxy, url])), format!("GET {url} 0 job-7"));
    }
}

#[test]
fn a_body_is_awaited_with_continue_and_has_a_bound() {
    let server = Server::start();
    let url = format!("{}/a", server.url());
    let answer = stdout(server.curl(&["-i", "-H", "Expect: 100-continue", "-d", "hello", &url]));
    assert!(answer.starts_with("HTTP/1.1 100 Continue") && answer.ends_with(" 5 -"), "{answer}");

    let length = format!("Content-Length: {}", ghsim_net::MAX_BODY + 1);
    let answer =
        stdout(server.curl(&["-H", "Expect: 100-continue", "-H", &length, "-d", "x", &url]));
    assert!(answer.ends_with(" oversized -"), "{answer}");
}

#[test]
fn a_reply_can_be_cut_reset_or_withheld() {
    let server = Server::start();
    let get = |path: &str, patience: &str| {
        server.curl(&["-m", patience, "-x", &server.url(), &format!("https://github.com/{path}")])
    };
    let cut = get("cut", "60");
    assert!(!cut.status.success());
    assert_eq!(String::from_utf8_lossy(&cut.stdout), "GET https://git");
    let reset = String::from_utf8(get("reset", "60").stderr).unwrap();
    assert!(reset.contains("reset"), "{reset}");
    assert_eq!(get("hang", "0.3").status.code(), Some(28));
}

#[test]
fn a_web_page_can_neither_rebind_its_name_nor_read_across_origins() {
    let server = Server::start();
    let rebound = stdout(server.curl(&["-i", "-H", "Host: evil.example", &server.url()]));
    assert!(rebound.starts_with("HTTP/1.1 403"), "{rebound}");
    let answer = stdout(server.curl(&["-i", "-H", "Origin: https://evil.example", &server.url()]));
    assert!(!answer.to_lowercase().contains("access-control-allow"), "{answer}");
}

#[test]
fn the_certificates_pass_the_strict_checks_of_python_3_13() {
    const SCRIPT: &str = "
import socket, ssl, sys
context = ssl.create_default_context(cafile=sys.argv[1])
context.verify_flags |= ssl.VERIFY_X509_STRICT
with context.wrap_socket(socket.create_connection(('127.0.0.1', int(sys.argv[2]))), server_hostname='api.github.com') as tls:
    print(tls.getpeercert()['subjectAltName'])";
    let server = Server::start();
    let mut python = Command::new("python3");
    python.args(["-c", SCRIPT]).arg(server.ca()).arg(server.address.port().to_string());
    assert_eq!(stdout(python.output().unwrap()), "(('DNS', 'api.github.com'),)\n");
}

#[test]
fn dropping_the_port_closes_its_connections() {
    let server = Server::start();
    let mut client = TcpStream::connect(server.address).unwrap();
    drop(server.port);
    assert!(matches!(std::io::Read::read(&mut client, &mut [0]), Ok(0) | Err(_)));
}
