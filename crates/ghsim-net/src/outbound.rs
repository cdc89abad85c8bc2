//! Connections to other hosts, through the user's own proxy if there is one.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{Method, Request, Response, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::{TcpSocket, TcpStream};
use tokio_rustls::TlsConnector;

use crate::authority::crypto;
use crate::stream::Stream;
use crate::{Error, HostPattern, MAX_BODY, Origin, Result};

type Body = UnsyncBoxBody<Bytes, io::Error>;
type MakeSocket = dyn Fn(bool) -> Option<TcpSocket> + Send + Sync;

/// The way out. It asks nobody's leave: its caller decides which hosts may be reached.
#[derive(Default)]
pub struct Outbound {
    http_proxy: Option<String>,
    https_proxy: Option<String>,
    direct: Vec<HostPattern>,
    other_loopback: Option<Box<MakeSocket>>,
    /// Reading the system's roots takes longer than starting a world.
    tls: OnceLock<Arc<ClientConfig>>,
}

struct Proxy {
    origin: Origin,
    credentials: Option<HeaderValue>,
}

impl Outbound {
    /// Follows the proxy variables as curl does, given a way to look one up.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let either_case = |name: &str| {
            [name.to_owned(), name.to_uppercase()]
                .iter()
                .find_map(|name| variable(name).filter(|value| !value.is_empty()))
        };
        let no_proxy = either_case("no_proxy").unwrap_or_default();
        let domains = no_proxy
            .split(',')
            .map(|entry| entry.trim().trim_start_matches("*.").trim_start_matches('.'));
        let patterns = domains.flat_map(|domain| [domain.to_owned(), format!("*.{domain}")]);
        Self {
            http_proxy: either_case("http_proxy").or_else(|| either_case("all_proxy")),
            https_proxy: either_case("https_proxy").or_else(|| either_case("all_proxy")),
            direct: patterns.filter_map(|pattern| pattern.parse().ok()).collect(),
            ..Self::default()
        }
    }

    /// Looks for a loopback server first in another network, whose sockets come from `socket(ipv6)`.
    pub fn preferring(
        self,
        socket: impl Fn(bool) -> Option<TcpSocket> + Send + Sync + 'static,
    ) -> Self {
        Self { other_loopback: Some(Box::new(socket)), ..self }
    }

    /// Sends a request to an absolute URL on a connection of its own. Redirects are not followed,
    /// and the caller sets the deadline.
    pub async fn send(&self, request: Request<Bytes>) -> Result<Response<Bytes>> {
        let origin = Origin::of_url(request.uri())?;
        let (head, body) = self.stream(&origin, request.map(full)).await?.into_parts();
        let body = Limited::new(body, MAX_BODY).collect().await;
        let body = body.map_err(|error| Error::Answer(error.to_string()))?;
        Ok(Response::from_parts(head, body.to_bytes()))
    }

    pub(crate) async fn stream(
        &self,
        origin: &Origin,
        mut request: Request<Body>,
    ) -> Result<Response<Incoming>> {
        let bad_url = || Error::BadUrl(origin.to_string());
        let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
        let mut target = if path.starts_with('/') { path.to_owned() } else { format!("/{path}") };
        let stream = match self.proxy_for(origin)? {
            // Many proxies open tunnels to port 443 only.
            Some(proxy) if !origin.secure => {
                target = format!("{origin}{target}");
                if let Some(credentials) = proxy.credentials {
                    request.headers_mut().insert(header::PROXY_AUTHORIZATION, credentials);
                }
                self.secure(&proxy.origin, dial(&proxy.origin).await?).await?
            }
            _ => self.secure(origin, self.connect(origin).await?).await?,
        };
        *request.uri_mut() = target.parse().map_err(|_| bad_url())?;
        let host = origin.authority().parse().map_err(|_| bad_url())?;
        request.headers_mut().insert(header::HOST, host);
        round_trip(stream, request).await
    }

    /// A byte stream to the host, with no TLS of ours on it.
    pub(crate) async fn connect(&self, origin: &Origin) -> Result<Stream> {
        if let Some(stream) = self.dial_other_loopback(origin).await {
            return Ok(Box::new(stream));
        }
        let Some(proxy) = self.proxy_for(origin)? else { return dial(origin).await };
        let target = origin.host_and_port();
        let mut request =
            Request::builder().method(Method::CONNECT).uri(&target).header(header::HOST, &target);
        if let Some(credentials) = proxy.credentials {
            request = request.header(header::PROXY_AUTHORIZATION, credentials);
        }
        let request = request.body(full(Bytes::new())).map_err(|_| Error::BadHost(target))?;
        let stream = self.secure(&proxy.origin, dial(&proxy.origin).await?).await?;
        let response = round_trip(stream, request).await?;
        if !response.status().is_success() {
            return Err(Error::ProxyRefused {
                proxy: proxy.origin.authority(),
                status: response.status(),
            });
        }
        Ok(Box::new(TokioIo::new(hyper::upgrade::on(response).await?)))
    }

    async fn dial_other_loopback(&self, origin: &Origin) -> Option<TcpStream> {
        let socket = self.other_loopback.as_ref().filter(|_| origin.is_loopback())?;
        let localhost = || vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        for address in origin.host.parse::<IpAddr>().map_or_else(|_| localhost(), |one| vec![one]) {
            let attempt = socket(address.is_ipv6())?.connect((address, origin.port).into());
            if let Ok(stream) = attempt.await {
                return Some(stream);
            }
        }
        None
    }

    fn proxy_for(&self, origin: &Origin) -> Result<Option<Proxy>> {
        if origin.is_loopback() || self.direct.iter().any(|pattern| pattern.matches(origin)) {
            return Ok(None);
        }
        let url = if origin.secure { &self.https_proxy } else { &self.http_proxy };
        url.as_deref().map(|url| parse_proxy(url).ok_or(Error::BadProxy)).transpose()
    }

    /// Adds TLS where the origin calls for it.
    async fn secure(&self, origin: &Origin, stream: Stream) -> Result<Stream> {
        if !origin.secure {
            return Ok(stream);
        }
        let name = ServerName::try_from(origin.host.clone())
            .map_err(|_| Error::BadHost(origin.host.clone()))?;
        let stream = TlsConnector::from(self.client_config()?).connect(name, stream).await;
        Ok(Box::new(stream.map_err(|cause| Error::Connect { address: origin.authority(), cause })?))
    }

    fn client_config(&self) -> Result<Arc<ClientConfig>> {
        if let Some(config) = self.tls.get() {
            return Ok(config.clone());
        }
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let config = ClientConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(self.tls.get_or_init(|| Arc::new(config)).clone())
    }
}

fn parse_proxy(url: &str) -> Option<Proxy> {
    let url: Uri =
        if url.contains("://") { url.parse() } else { format!("http://{url}").parse() }.ok()?;
    let credentials = url.authority()?.as_str().rsplit_once('@').and_then(|(user, _)| {
        let mut user: Vec<u8> = percent_decode_str(user).collect();
        if !user.contains(&b':') {
            user.push(b':');
        }
        format!("Basic {}", STANDARD.encode(user)).parse().ok()
    });
    Some(Proxy { origin: Origin::of_url(&url).ok()?, credentials })
}

async fn dial(origin: &Origin) -> Result<Stream> {
    // Not every resolver knows that the names under `localhost` are loopback.
    let host = if origin.host.ends_with(".localhost") { "localhost" } else { &origin.host };
    let socket = TcpStream::connect((host, origin.port)).await;
    let socket =
        socket.map_err(|cause| Error::Connect { address: origin.host_and_port(), cause })?;
    socket.set_nodelay(true)?;
    Ok(Box::new(socket))
}

async fn round_trip(stream: Stream, request: Request<Body>) -> Result<Response<Incoming>> {
    let mut builder = hyper::client::conn::http1::Builder::new();
    let (mut sender, connection) =
        builder.title_case_headers(true).handshake(TokioIo::new(stream)).await?;
    // The task ends when the response is read or dropped.
    tokio::spawn(connection.with_upgrades());
    Ok(sender.send_request(request).await?)
}

fn full(bytes: Bytes) -> Body {
    Full::new(bytes).map_err(|never| match never {}).boxed_unsync()
}
