//! Runs the workflows that a world's events start.
