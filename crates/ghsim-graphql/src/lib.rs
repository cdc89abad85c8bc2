//! Validates and executes GraphQL as GitHub does.
