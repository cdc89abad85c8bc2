//! Scenarios, expectations and verdicts.
