//! YAML and JSON documents that remember where each value was written.
