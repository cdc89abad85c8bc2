//! A child's environment, deadlines, process groups and isolation.
