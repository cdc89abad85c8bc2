//! Listening, and ending everything that a listener began.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::connection::Connection;
use crate::{Authority, Error, Handler, Outbound, Result};

/// Out of file descriptors, `accept` fails at once for as long as the shortage lasts.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(20);

/// Dropping it closes its listeners and all their connections.
pub struct Port {
    site: Arc<Site>,
    _open: watch::Sender<()>,
}

/// What the connections of a port share.
pub(crate) struct Site {
    pub(crate) address: SocketAddr,
    pub(crate) handler: Arc<dyn Handler>,
    pub(crate) authority: Arc<Authority>,
    pub(crate) outbound: Arc<Outbound>,
    runtime: Handle,
    closed: watch::Receiver<()>,
}

impl Site {
    pub(crate) fn spawn(&self, task: impl Future + Send + 'static) {
        let mut closed = self.closed.clone();
        self.runtime.spawn(async move {
            // The task goes first, so that an answer which closes the port is still written.
            tokio::select! {
                biased;
                _ = task => {}
                _ = closed.changed() => {}
            }
        });
    }
}

impl Port {
    /// Binds apart from [`Port::open`], so that a handler can be made knowing its address.
    pub fn bind(address: SocketAddr) -> Result<TcpListener> {
        TcpListener::bind(address)
            .map_err(|cause| Error::Listen { address: address.to_string(), cause })
    }

    pub fn open(
        runtime: &Handle,
        listener: TcpListener,
        handler: Arc<dyn Handler>,
        authority: Arc<Authority>,
        outbound: Arc<Outbound>,
    ) -> Result<Self> {
        let (open, closed) = watch::channel(());
        let address = listener.local_addr()?;
        let site = Site { address, handler, authority, outbound, runtime: runtime.clone(), closed };
        let port = Self { site: Arc::new(site), _open: open };
        port.adopt(listener, None)?;
        Ok(port)
    }

    /// Serves a further listener, such as one that was bound in a network namespace. Its
    /// connections have `mark` unless they name their own.
    pub fn adopt(&self, listener: TcpListener, mark: Option<Arc<str>>) -> Result<()> {
        let _runtime = self.site.runtime.enter();
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let site = self.site.clone();
        self.site.spawn(async move {
            loop {
                let Some((socket, _)) = or_pause(listener.accept().await).await else { continue };
                // Otherwise an answer waits 40 ms behind the last packet of the TLS handshake.
                let _ = socket.set_nodelay(true);
                let mut connection = Connection::new(site.clone(), mark.clone());
                if let Ok(local) = socket.local_addr() {
                    connection.dialled_port = local.port();
                }
                let stream = connection.reset.attach(socket);
                site.spawn(connection.serve(stream));
            }
        });
        Ok(())
    }

    /// Serves gh's `http_unix_socket`, over which https requests come as plain HTTP.
    pub fn listen_unix(&self, path: &Path, mark: Option<Arc<str>>) -> Result<()> {
        let _runtime = self.site.runtime.enter();
        let listener = tokio::net::UnixListener::bind(path)
            .map_err(|cause| Error::Listen { address: path.display().to_string(), cause })?;
        let site = self.site.clone();
        self.site.spawn(async move {
            loop {
                let Some((socket, _)) = or_pause(listener.accept().await).await else { continue };
                let mut connection = Connection::new(site.clone(), mark.clone());
                connection.secure = true;
                connection.peer =
                    socket.peer_cred().ok().and_then(|peer| peer.pid()?.try_into().ok());
                site.spawn(connection.serve(Box::new(socket)));
            }
        });
        Ok(())
    }
}

async fn or_pause<T>(accepted: io::Result<T>) -> Option<T> {
    if accepted.is_err() {
        tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
    }
    accepted.ok()
}
