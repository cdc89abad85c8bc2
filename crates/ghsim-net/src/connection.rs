//! Tells TLS from HTTP by the first byte, and ends or tunnels the TLS.

use std::io;
use std::sync::Arc;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustls::server::Acceptor;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio_rustls::TlsAcceptor;

use crate::hosts::normalize;
use crate::port::Site;
use crate::stream::{ResetSwitch, Stream, unread};
use crate::{BoxFuture, Crossing, Origin, Outcome, Result, Route};

const TLS_HANDSHAKE: u8 = 0x16;

#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) site: Arc<Site>,
    pub(crate) mark: Option<Arc<str>>,
    pub(crate) peer: Option<u32>,
    pub(crate) reset: ResetSwitch,
    /// Whether the client means its requests as https.
    pub(crate) secure: bool,
    /// The port that the client believes it has reached.
    pub(crate) dialled_port: u16,
    /// The host of the `CONNECT` that this connection runs inside.
    pub(crate) dialled_host: Option<String>,
}

impl Connection {
    pub(crate) fn new(site: Arc<Site>, mark: Option<Arc<str>>) -> Self {
        let dialled_port = site.address.port();
        Self {
            site,
            mark,
            peer: None,
            reset: ResetSwitch::default(),
            secure: false,
            dialled_port,
            dialled_host: None,
        }
    }

    /// Boxed, because a `CONNECT` leads back here. An error is the client's to notice.
    pub(crate) fn serve(self, stream: Stream) -> BoxFuture<Result<()>> {
        Box::pin(async move {
            let mut stream = BufReader::new(stream);
            if stream.fill_buf().await?.first() == Some(&TLS_HANDSHAKE) {
                self.serve_tls(Box::new(stream)).await
            } else {
                self.serve_http(Box::new(stream)).await
            }
        })
    }

    async fn serve_tls(mut self, mut stream: Stream) -> Result<()> {
        let (hello, name) = read_hello(&mut stream).await?;
        let mut stream = unread(hello, stream);
        // A client that dials an address sends no name.
        let host = name.or(self.dialled_host.clone()).unwrap_or_else(|| "127.0.0.1".to_owned());
        let is_own_port = self.dialled_port == self.site.address.port();
        let mut origin = Origin { secure: true, host, port: self.dialled_port };
        if is_own_port && !origin.is_loopback() {
            origin.port = 443;
        }
        match self.route(&origin) {
            Route::Serve => {
                let acceptor = TlsAcceptor::from(self.site.authority.server_for(&origin.host)?);
                let stream = acceptor.accept(stream).await?;
                self.secure = true;
                self.serve_http(Box::new(stream)).await
            }
            Route::Tunnel => {
                let mut outside = self.cross(&origin, self.site.outbound.connect(&origin)).await?;
                tokio::io::copy_bidirectional(&mut stream, &mut outside).await?;
                Ok(())
            }
            Route::Refuse => {
                self.report(&origin, Outcome::Refused);
                Ok(())
            }
        }
    }

    async fn serve_http(self, stream: Stream) -> Result<()> {
        let service = service_fn(move |request| self.clone().exchange(request));
        http1::Builder::new()
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
            .await?;
        Ok(())
    }

    /// Where a client that names `origin` to a proxy, or in a TLS handshake, is taken.
    pub(crate) fn route(&self, origin: &Origin) -> Route {
        if origin.is_loopback() && origin.port == self.site.address.port() {
            return Route::Serve;
        }
        self.site.handler.route(origin)
    }

    /// Reports how an attempt to reach an allowed host went.
    pub(crate) async fn cross<T>(
        &self,
        origin: &Origin,
        attempt: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let result = attempt.await;
        let outcome = match &result {
            Ok(_) => Outcome::Tunnelled,
            Err(error) => Outcome::Failed(error.to_string()),
        };
        self.report(origin, outcome);
        result
    }

    pub(crate) fn report(&self, origin: &Origin, outcome: Outcome) {
        self.site.handler.crossed(Crossing {
            origin: origin.clone(),
            mark: self.mark.clone(),
            outcome,
        });
    }
}

/// Reads a ClientHello, and gives its bytes and the server that it names.
async fn read_hello(stream: &mut Stream) -> Result<(Vec<u8>, Option<String>)> {
    let mut acceptor = Acceptor::default();
    let mut hello = Vec::with_capacity(4096);
    loop {
        let known = hello.len();
        if stream.read_buf(&mut hello).await? == 0 {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut fresh = &hello[known..];
        while !fresh.is_empty() && acceptor.read_tls(&mut fresh)? > 0 {}
        if let Some(accepted) = acceptor.accept().map_err(|(error, _alert)| error)? {
            let name = accepted.client_hello().server_name().map(normalize);
            return Ok((hello, name));
        }
    }
}
