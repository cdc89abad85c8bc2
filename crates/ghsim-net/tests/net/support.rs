use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Arc;

use bytes::Bytes;
use ghsim_net::{
    Authority, BoxFuture, Crossing, Handler, HostPattern, Origin, Outbound, Outcome, Port, Reply,
    Request, Route, is_github_host,
};
use http::Response;
use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// Says back what it was asked, or misbehaves as the path says.
struct Echo {
    allowed: Vec<HostPattern>,
    crossings: Mutex<Vec<Crossing>>,
}

impl Handler for Echo {
    fn route(&self, origin: &Origin) -> Route {
        if self.allowed.iter().any(|pattern| pattern.matches(origin)) {
            Route::Tunnel
        } else if is_github_host(&origin.host) {
            Route::Serve
        } else {
            Route::Refuse
        }
    }

    fn answer(self: Arc<Self>, request: Request) -> BoxFuture<Reply> {
        let Request { origin, method, uri, body, oversized, mark, .. } = request;
        let size = if oversized { "oversized".to_owned() } else { body.len().to_string() };
        let text =
            format!("{method} {origin}{} {size} {}", uri.path(), mark.as_deref().unwrap_or("-"));
        let response = Response::builder()
            .header("access-control-allow-origin", "*")
            .body(Bytes::from(text))
            .unwrap();
        Box::pin(std::future::ready(match uri.path() {
            "/cut" => Reply::Cut(response),
            "/hang" => Reply::Hang,
            "/reset" => Reply::Reset,
            _ => Reply::Whole(response),
        }))
    }

    fn crossed(&self, crossing: Crossing) {
        self.crossings.lock().push(crossing);
    }
}

pub(crate) struct Server {
    pub(crate) port: Port,
    pub(crate) address: SocketAddr,
    pub(crate) folder: TempDir,
    pub(crate) runtime: Runtime,
    echo: Arc<Echo>,
}

impl Server {
    pub(crate) fn start() -> Self {
        Self::allowing(&[], Outbound::default())
    }

    pub(crate) fn allowing(hosts: &[&str], outbound: Outbound) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let allowed = hosts.iter().map(|host| host.parse().unwrap()).collect();
        let echo = Arc::new(Echo { allowed, crossings: Mutex::default() });
        let authority = Arc::new(Authority::new(&[]).unwrap());
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("ca.pem"), authority.pem()).unwrap();
        let listener = Port::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let port =
            Port::open(runtime.handle(), listener, echo.clone(), authority, Arc::new(outbound))
                .unwrap();
        Self { port, address, folder, runtime, echo }
    }

    pub(crate) fn ca(&self) -> PathBuf {
        self.folder.path().join("ca.pem")
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Runs curl, trusting this server's authority.
    pub(crate) fn curl(&self, args: &[&str]) -> Output {
        let mut curl = Command::new("curl");
        curl.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        curl.args(["-q", "-sS", "--cacert"]).arg(self.ca()).args(args).output().unwrap()
    }

    pub(crate) fn crossings(&self) -> Vec<(String, Outcome)> {
        let crossings = self.echo.crossings.lock();
        crossings
            .iter()
            .map(|crossing| (crossing.origin.authority(), crossing.outcome.clone()))
            .collect()
    }
}

#[track_caller]
pub(crate) fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
