//! One port that is a proxy, a TLS endpoint and a plain HTTP server.
