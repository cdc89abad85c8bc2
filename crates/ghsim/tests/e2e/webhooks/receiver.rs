//! A server that keeps what it is sent.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use crate::support::Value;

/// It answers 200, except that `/fail` gives 500 and `/hang` nothing.
pub(super) struct Receiver {
    pub url: String,
    posts: Arc<Mutex<Vec<Post>>>,
}

pub(super) struct Post {
    pub path: String,
    /// By name in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    /// Null where the body is a form.
    pub payload: Value,
}

impl Receiver {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let receiver = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            posts: Arc::default(),
        };
        let posts = receiver.posts.clone();
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let post = Post::read(&stream);
                let path = post.path.clone();
                posts.lock().unwrap().push(post);
                let status = if path == "/fail" { "500 Oops" } else { "200 OK" };
                if path == "/hang" {
                    unanswered.push(stream);
                } else {
                    write!(
                        stream,
                        "HTTP/1.1 {status}\r\nX-Seen: yes\r\nContent-Length: 6\r\n\r\nthanks"
                    )
                    .unwrap();
                }
            }
        });
        receiver
    }

    pub(super) fn take(&self) -> Vec<Post> {
        std::mem::take(&mut self.posts.lock().unwrap())
    }
}

impl Post {
    fn read(stream: &TcpStream) -> Self {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let pairs = head[1..].iter().map(|line| line.split_once(": ").unwrap());
        let headers: BTreeMap<_, _> =
            pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers["content-length"].parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        let payload = serde_json::from_slice(&body).unwrap_or_default();
        Self { path: head[0].split(' ').nth(1).unwrap().into(), headers, body, payload }
    }

    /// Such as `issues.opened` or `push`.
    pub(super) fn name(&self) -> String {
        let event = &self.headers["x-github-event"];
        self.payload["action"].as_str().map_or(event.clone(), |action| format!("{event}.{action}"))
    }
}
