//! GitHub's behaviour and ghsim's commands, tested through real clients.
//!
//! Every answer that a test gets is held against GitHub's contract, and a call that is not
//! supported fails the test that made it.
#![cfg(test)]

mod support;

mod alerts;
mod check;
mod checks;
mod children;
mod coverage;
mod discussions;
mod identity;
mod issues;
mod manual;
mod pages;
mod paging;
mod personal;
mod projects;
mod pulls;
mod repos;
mod robustness;
mod scenarios;
mod search;
mod server;
mod webhooks;
mod workflows;
mod world_commands;
