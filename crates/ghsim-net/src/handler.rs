//! What a port asks of its owner.

use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use http::{HeaderMap, Method, Response, Uri};

use crate::Origin;

/// The most bytes of a body that are read, in a request or in an outside host's answer.
pub const MAX_BODY: usize = 256 << 20;

pub type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

pub trait Handler: Send + Sync + 'static {
    /// What becomes of traffic for a host other than the port's own address.
    fn route(&self, origin: &Origin) -> Route;

    /// Answers a request, as late as it likes. The future is dropped when the client gives up.
    fn answer(self: Arc<Self>, request: Request) -> BoxFuture<Reply>;

    /// Hears of each attempt to reach a host that is not served, before the client does.
    fn crossed(&self, crossing: Crossing);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Serve,
    Tunnel,
    Refuse,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub origin: Origin,
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    /// As it was sent: a `Content-Encoding` is not undone.
    pub body: Bytes,
    /// The body was larger than [`MAX_BODY`], and was left out.
    pub oversized: bool,
    /// The user name in the proxy's URL, by which a client says who it is.
    pub mark: Option<Arc<str>>,
    /// The client's process, which only the unix socket tells.
    pub peer: Option<u32>,
}

#[derive(Debug)]
pub enum Reply {
    Whole(Response<Bytes>),
    /// Announces the whole body, sends half of it, and closes the connection.
    Cut(Response<Bytes>),
    /// Says nothing until the client gives up.
    Hang,
    /// Ends the connection with a TCP reset.
    Reset,
}

/// An attempt to reach a host that is not served.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub origin: Origin,
    pub mark: Option<Arc<str>>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Refused,
    Tunnelled,
    /// The host is allowed, but could not be reached.
    Failed(String),
}
