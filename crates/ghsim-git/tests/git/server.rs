//! The least HTTP server that real git can talk to.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use ghsim_git::{
    Objects, Oid, Tag,
    transport::{Backend, Protocol, Push, Refs, Service, advertise},
};

use crate::support::commit;

/// The one ref that the server's own rules refuse to move.
const LOCKED: &str = "refs/heads/locked";

#[derive(Clone)]
pub(crate) struct Repository {
    pub(crate) objects: Objects,
    pub(crate) refs: Refs,
    pub(crate) push_options: Vec<String>,
}

impl Repository {
    pub(crate) fn empty() -> Self {
        let refs = Refs { head: "refs/heads/trunk".into(), ..Refs::default() };
        Self { objects: Objects::default(), refs, push_options: Vec::new() }
    }

    /// Three commits on `trunk`, of which the last has the annotated tag `v1`.
    pub(crate) fn sample() -> Self {
        let mut repository = Self::empty();
        let [.., target] = ["one", "two", "three"].map(|text| repository.commit(text));
        let tag = repository.objects.write_tag(&Tag {
            target,
            target_kind: ghsim_git::Kind::Commit,
            name: "v1".into(),
            tagger: Some(repository.objects.commit(target).unwrap().author),
            message: "First\n".into(),
        });
        repository.refs.refs.insert("refs/tags/v1".into(), tag);
        repository
    }

    pub(crate) fn commit(&mut self, text: &str) -> Oid {
        let parent = self.branch("trunk");
        let oid = commit(&mut self.objects, parent.as_slice(), &[("file", Some(text))]);
        self.refs.refs.insert(self.refs.head.clone(), oid);
        oid
    }

    pub(crate) fn branch(&self, name: &str) -> Option<Oid> {
        self.refs.refs.get(&format!("refs/heads/{name}")).copied()
    }

    pub(crate) fn receive(&mut self, backend: &Backend, request: &[u8]) -> Vec<u8> {
        let mut push = Push::parse(request).unwrap();
        let new = backend.unpack(&mut push, &self.objects).unwrap();
        if push.commands.iter().any(|command| command.name == LOCKED) {
            push.say("error: This branch is locked.\nAsk its owner.");
            push.refuse(LOCKED, "hook declined");
        }
        for command in push.accepted() {
            if command.new != Oid::ZERO {
                self.objects.absorb_history(&new, command.new).unwrap();
            }
            match command.new {
                Oid::ZERO => self.refs.refs.remove(&command.name),
                new => self.refs.refs.insert(command.name, new),
            };
        }
        self.push_options.clone_from(&push.options);
        push.report()
    }
}

pub(crate) struct Server {
    pub(crate) url: String,
    repository: Arc<Mutex<Repository>>,
    backend: Arc<Backend>,
}

impl Server {
    pub(crate) fn start(repository: Repository) -> Self {
        Self::with_backend(repository, Arc::default())
    }

    /// A second server that shares this one's back end.
    pub(crate) fn beside(&self, repository: Repository) -> Self {
        Self::with_backend(repository, self.backend.clone())
    }

    pub(crate) fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository.lock().unwrap()
    }

    fn with_backend(repository: Repository, backend: Arc<Backend>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/app.git", listener.local_addr().unwrap());
        let repository = Arc::new(Mutex::new(repository));
        // This thread outlives the test, and must not keep the back end's folder alive.
        let (shared, weak) = (repository.clone(), Arc::downgrade(&backend));
        thread::spawn(move || {
            for stream in listener.incoming() {
                let (repository, backend) = (shared.clone(), weak.upgrade().unwrap());
                thread::spawn(move || serve(stream.unwrap(), &repository, backend));
            }
        });
        Self { url, repository, backend }
    }
}

fn serve(mut stream: TcpStream, shared: &Mutex<Repository>, backend: Arc<Backend>) {
    let (target, headers, body) = read_request(&mut BufReader::new(&stream));
    let service = Service::from_name(target.rsplit(['/', '=']).next().unwrap()).unwrap();
    let protocol = Protocol::requested(headers.get("git-protocol").map(String::as_str));
    let Repository { objects, refs, .. } = shared.lock().unwrap().clone();
    let (kind, answer) = match service {
        _ if target.contains('?') => {
            ("advertisement", advertise(service, protocol, &objects, &refs))
        }
        Service::UploadPack => ("result", backend.fetch(protocol, &objects, &refs, &body).unwrap()),
        Service::ReceivePack => ("result", shared.lock().unwrap().receive(&backend, &body)),
    };
    drop(backend);
    let head = format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/x-{}-{kind}\r\n\
         Content-Length: {}\r\n\r\n",
        service.name(),
        answer.len()
    );
    stream.write_all(&[head.as_bytes(), &answer].concat()).unwrap();
}

fn read_request(reader: &mut impl BufRead) -> (String, HashMap<String, String>, Vec<u8>) {
    let target = read_line(reader).split(' ').nth(1).unwrap().to_owned();
    let mut headers = HashMap::new();
    while let Some((name, value)) = read_line(reader).split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut body = Vec::new();
    if let Some(length) = headers.get("content-length") {
        reader.take(length.parse().unwrap()).read_to_end(&mut body).unwrap();
    }
    let mut has_chunks = headers.contains_key("transfer-encoding");
    while has_chunks {
        let length = u64::from_str_radix(&read_line(reader), 16).unwrap();
        reader.take(length).read_to_end(&mut body).unwrap();
        read_line(reader);
        has_chunks = length > 0;
    }
    if headers.contains_key("content-encoding") {
        let packed = std::mem::take(&mut body);
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut body).unwrap();
    }
    (target, headers, body)
}

fn read_line(reader: &mut impl BufRead) -> String {
    reader.lines().next().unwrap().unwrap()
}

/// One line of git's protocol.
pub(crate) fn packet(line: &str) -> String {
    format!("{:04x}{line}", line.len() + 4)
}
