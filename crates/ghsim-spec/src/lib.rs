//! GitHub's published contracts, compacted.
