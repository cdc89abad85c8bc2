use std::io;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: String, cause: io::Error },
    #[error("cannot connect to {address}: {cause}")]
    Connect { address: String, cause: io::Error },
    #[error("`{0}` is not a host: write a name such as `api.example.com` or `*.example.com:8443`")]
    BadHost(String),
    #[error("`{0}` is not an http or https URL")]
    BadUrl(String),
    #[error("the proxy that the environment names is not an http or https URL")]
    BadProxy,
    #[error("the proxy at {proxy} answered {status}")]
    ProxyRefused { proxy: String, status: http::StatusCode },
    #[error("the answer is cut short or too large: {0}")]
    Answer(String),
    #[error("cannot make a certificate: {0}")]
    Certificate(#[from] rcgen::Error),
    #[error("TLS: {0}")]
    Tls(#[from] rustls::Error),
    #[error(transparent)]
    Http(#[from] hyper::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
