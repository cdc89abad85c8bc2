use bytes::Bytes;
use ghsim_net::{HostPattern, Origin, Outbound, Outcome};

use crate::support::{Server, stdout};

fn through(proxy: &Server) -> Outbound {
    let url = format!("http://us%65r:pw@{}", proxy.address);
    Outbound::from_variables(|name| (name == "ALL_PROXY").then(|| url.clone()))
}

#[test]
fn other_hosts_are_refused_and_reported_by_every_door() {
    let server = Server::start();
    let redirect = format!("::{}", server.address);
    assert!(!server.curl(&["-x", &server.url(), "https://a.example"]).status.success());
    assert!(!server.curl(&["--connect-to", &redirect, "https://b.example"]).status.success());
    let plain = stdout(server.curl(&["-x", &server.url(), "http://c.example:8080"]));
    assert_eq!(plain, "ghsim: c.example:8080 is neither simulated nor allowed\n");
    let refused = ["a.example", "b.example", "c.example:8080"]
        .map(|host| (host.to_owned(), Outcome::Refused));
    assert_eq!(server.crossings(), refused);
}

#[test]
fn another_loopback_port_is_reached_only_when_allowed() {
    let other = Server::start();
    let url = format!("{}/a", other.url());
    let closed = Server::start();
    assert!(
        stdout(closed.curl(&["-x", &closed.url(), &url])).contains("neither simulated nor allowed")
    );

    let open = Server::allowing(&["127.0.0.1"], Outbound::default());
    assert_eq!(stdout(open.curl(&["-x", &open.url(), &url])), format!("GET {url} 0 -"));
    assert_eq!(stdout(open.curl(&["-p", "-x", &open.url(), &url])), format!("GET {url} 0 -"));
}

#[test]
fn an_allowed_host_is_tunnelled_untouched_through_the_users_proxy() {
    const URL: &str = "https://far.githubusercontent.com/a";
    let upstream = Server::start();
    let server = Server::allowing(&["far.githubusercontent.com"], through(&upstream));
    // Only the upstream's authority is trusted, so the TLS cannot have ended on the way.
    assert_eq!(stdout(upstream.curl(&["-x", &server.url(), URL])), format!("GET {URL} 0 user"));
    let redirect = format!("::{}", server.address);
    assert_eq!(
        stdout(upstream.curl(&["--connect-to", &redirect, URL])),
        format!("GET {URL} 0 user")
    );
    let plain = URL.replace("https", "http");
    assert_eq!(
        stdout(upstream.curl(&["-x", &server.url(), &plain])),
        format!("GET {plain} 0 user")
    );
    assert_eq!(
        server.crossings(),
        vec![("far.githubusercontent.com".to_owned(), Outcome::Tunnelled); 3]
    );
}

#[test]
fn a_refusal_by_the_users_proxy_is_reported() {
    let upstream = Server::start();
    let server = Server::allowing(&["*.example"], through(&upstream));
    assert!(!server.curl(&["-x", &server.url(), "https://a.example"]).status.success());
    let reason = format!("the proxy at {} answered 403 Forbidden", upstream.address);
    assert_eq!(server.crossings(), [("a.example".to_owned(), Outcome::Failed(reason))]);
}

#[test]
fn the_client_posts_to_loopback_without_the_proxy() {
    let (server, proxy) = (Server::start(), Server::start());
    let url = format!("{}/hook", server.url());
    let request = http::Request::post(&url).body(Bytes::from("{}")).unwrap();
    let response = server.runtime.block_on(through(&proxy).send(request)).unwrap();
    assert_eq!(response.body(), &format!("POST {url} 2 -"));
}

#[test]
fn a_pattern_matches_a_host_its_subdomains_or_one_port() {
    for (pattern, url, expected) in [
        ("Example.com", "https://example.COM.", true),
        ("example.com", "https://a.example.com", false),
        ("*.example.com", "https://a.b.example.com", true),
        ("*.example.com", "https://badexample.com", false),
        ("example.com:8443", "https://example.com", false),
        ("[::1]:80", "http://[::1]", true),
        ("*", "http://anything:1", true),
    ] {
        let origin = Origin::of_url(&url.parse().unwrap()).unwrap();
        assert_eq!(
            pattern.parse::<HostPattern>().unwrap().matches(&origin),
            expected,
            "{pattern} {url}"
        );
    }
    for bad in [
        "",
        "*.",
        "https://example.com",
        "example.com/a",
        "a.*.com",
        "*example.com",
        "a:port",
        "me@a:1",
    ] {
        assert!(bad.parse::<HostPattern>().is_err(), "{bad}");
    }
}
