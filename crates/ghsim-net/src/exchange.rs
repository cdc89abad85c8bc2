//! One HTTP request: for the handler, for a tunnel, or for an outside host.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::uri::Authority;
use http::{HeaderMap, Method, Response, StatusCode};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Frame, Incoming};
use hyper_util::rt::TokioIo;

use crate::connection::Connection;
use crate::{MAX_BODY, Origin, Outcome, Reply, Request, Result, Route};

type Answer = Response<UnsyncBoxBody<Bytes, io::Error>>;

impl Connection {
    /// An error ends the connection without an answer.
    pub(crate) async fn exchange(
        mut self,
        mut request: http::Request<Incoming>,
    ) -> io::Result<Answer> {
        if let Some(mark) = take_mark(request.headers_mut()) {
            self.mark = Some(mark);
        }
        let Some((origin, route)) = self.destination(&request) else {
            return Ok(plain(StatusCode::BAD_REQUEST, "the request names no host".to_owned()));
        };
        let result = match route {
            Route::Refuse => {
                self.report(&origin, Outcome::Refused);
                let reason = format!("{} is neither simulated nor allowed", origin.authority());
                return Ok(plain(StatusCode::FORBIDDEN, reason));
            }
            _ if request.method() == Method::CONNECT => {
                self.open_tunnel(origin, route, request).await
            }
            Route::Tunnel => self.forward(&origin, request).await,
            Route::Serve => return self.answer(origin, request).await,
        };
        Ok(result.unwrap_or_else(|error| plain(StatusCode::BAD_GATEWAY, error.to_string())))
    }

    fn destination(&self, request: &http::Request<Incoming>) -> Option<(Origin, Route)> {
        if let Some(authority) = request.uri().authority() {
            let secure = match request.uri().scheme_str() {
                Some(scheme) => scheme == "https",
                None => authority.port_u16() != Some(80),
            };
            let origin = Origin::new(secure, authority);
            let route = self.route(&origin);
            return Some((origin, route));
        }
        let host: Authority = request.headers().get(header::HOST)?.to_str().ok()?.parse().ok()?;
        let origin = Origin::new(self.secure, &host);
        // In an isolated network, a listener of ours stands in for an allowed server on loopback.
        let is_stand_in = origin.port == self.dialled_port
            && origin.port != self.site.address.port()
            && self.route(&origin) == Route::Tunnel;
        // A web page that rebinds its own name to this port still sends that name, which is refused.
        let route =
            if origin.is_address() && !is_stand_in { Route::Serve } else { self.route(&origin) };
        Some((origin, route))
    }

    async fn open_tunnel(
        mut self,
        origin: Origin,
        route: Route,
        request: http::Request<Incoming>,
    ) -> Result<Answer> {
        let outside = match route {
            Route::Tunnel => Some(self.cross(&origin, self.site.outbound.connect(&origin)).await?),
            _ => None,
        };
        self.site.clone().spawn(async move {
            let mut stream = TokioIo::new(hyper::upgrade::on(request).await?);
            if let Some(mut outside) = outside {
                tokio::io::copy_bidirectional(&mut stream, &mut outside).await?;
                return Ok(());
            }
            self.secure = false;
            self.dialled_port = origin.port;
            self.dialled_host = Some(origin.host);
            self.serve(Box::new(stream)).await
        });
        Ok(whole(Response::new(Bytes::new())))
    }

    async fn forward(&self, origin: &Origin, request: http::Request<Incoming>) -> Result<Answer> {
        let mut request = request.map(|body| body.map_err(io::Error::other).boxed_unsync());
        request.headers_mut().remove("proxy-connection");
        let response = self.cross(origin, self.site.outbound.stream(origin, request)).await?;
        Ok(response.map(|body| body.map_err(io::Error::other).boxed_unsync()))
    }

    async fn answer(self, origin: Origin, request: http::Request<Incoming>) -> io::Result<Answer> {
        let (head, body) = request.into_parts();
        let body = read_bounded(body).await?;
        let request = Request {
            origin,
            method: head.method,
            uri: head.uri,
            headers: head.headers,
            oversized: body.is_none(),
            body: body.unwrap_or_default(),
            mark: self.mark,
            peer: self.peer,
        };
        match self.site.handler.clone().answer(request).await {
            Reply::Whole(response) => Ok(whole(without_cors(response))),
            Reply::Cut(response) => Ok(cut(without_cors(response))),
            Reply::Hang => std::future::pending().await,
            Reply::Reset => {
                self.reset.throw();
                Err(io::ErrorKind::ConnectionReset.into())
            }
        }
    }
}

fn take_mark(headers: &mut HeaderMap) -> Option<Arc<str>> {
    let value = headers.remove(header::PROXY_AUTHORIZATION)?;
    let (_scheme, encoded) = value.to_str().ok()?.split_once(' ')?;
    let credentials = String::from_utf8(STANDARD.decode(encoded.trim()).ok()?).ok()?;
    credentials.split(':').next().filter(|name| !name.is_empty()).map(Arc::from)
}

/// The whole body, or `None` for one that is too large. The first read answers `Expect: 100-continue`.
async fn read_bounded(body: Incoming) -> io::Result<Option<Bytes>> {
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Ok(None);
    }
    match Limited::new(body, MAX_BODY).collect().await {
        Ok(collected) => Ok(Some(collected.to_bytes())),
        Err(error) if error.is::<LengthLimitError>() => Ok(None),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// GitHub lets any web page read its API. No web page may read a port on the user's machine.
fn without_cors(mut response: Response<Bytes>) -> Response<Bytes> {
    response.headers_mut().remove(header::ACCESS_CONTROL_ALLOW_ORIGIN);
    response
}

fn whole(response: Response<Bytes>) -> Answer {
    response.map(|body| Full::new(body).map_err(|never| match never {}).boxed_unsync())
}

fn plain(status: StatusCode, reason: String) -> Answer {
    let mut response = Response::new(Bytes::from(format!("ghsim: {reason}\n")));
    *response.status_mut() = status;
    let text = HeaderValue::from_static("text/plain; charset=utf-8");
    response.headers_mut().insert(header::CONTENT_TYPE, text);
    whole(response)
}

fn cut(mut response: Response<Bytes>) -> Answer {
    // Even an empty body must promise a byte, or nothing would be missing.
    let promised = response.body().len().max(1);
    response.headers_mut().insert(header::CONTENT_LENGTH, promised.into());
    response.map(|body| CutBody::Sending(body.slice(..body.len() / 2)).boxed_unsync())
}

enum CutBody {
    Sending(Bytes),
    /// hyper drops what it has buffered when a body fails, so it gets a turn to write first.
    Flushing,
    Failing,
}

impl Body for CutBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        match std::mem::replace(&mut *self, Self::Failing) {
            Self::Sending(bytes) => {
                *self = Self::Flushing;
                Poll::Ready(Some(Ok(Frame::data(bytes))))
            }
            Self::Flushing => {
                cx.waker().wake_by_ref();
                Poll::Pending
            }
            Self::Failing => Poll::Ready(Some(Err(io::ErrorKind::ConnectionAborted.into()))),
        }
    }
}
