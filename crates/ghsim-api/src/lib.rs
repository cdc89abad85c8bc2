//! GitHub's REST and GraphQL APIs and webhook payloads, without sockets.
