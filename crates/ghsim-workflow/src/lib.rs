//! The language of GitHub Actions: workflows, expressions and trigger filters.
