//! A private GitHub from a YAML file, for testing automation.
