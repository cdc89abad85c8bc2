//! World files and state files.
