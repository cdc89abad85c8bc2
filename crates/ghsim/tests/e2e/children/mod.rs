//! How a child process is led to the world, and kept from everything else.

mod clients;
mod credentials;
#[cfg(target_os = "linux")]
mod isolation;
mod shim;
mod signals;
mod wrapper;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::{Folder, Value};

const WORLD: &str = "
users: {alice: {name: Alice Ames}, bob: {}}
repos:
  acme/app:
    private: true
    collaborators: {bob: write}
    labels: [{repeat: 40, name: 'label {{n}}'}]
";

/// A folder with [`WORLD`] as `world.yaml`, and the scripts of `tests/clients`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("world.yaml", WORLD);
    folder.write("labels.py", include_str!("../../clients/labels.py"));
    folder.write("labels.cjs", include_str!("../../clients/labels.cjs"));
    folder.write("get.py", include_str!("../../clients/get.py"));
    folder
}

/// The lines of `log.jsonl` that came by this way.
fn logged(folder: &Folder, via: &str) -> Vec<Value> {
    let log = folder.read("log.jsonl");
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["via"] == via).collect()
}

/// The port of a loopback server that answers every request with `outside`.
fn outside_server() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let _ = client.write_all(b"HTTP/1.0 200 OK\r\nContent-Length: 7\r\n\r\noutside");
        }
    });
    port
}
