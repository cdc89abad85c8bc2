#![cfg(test)]

mod acceptance;
mod bad_input;
mod faults;
mod files;
mod loading;
mod schema;
mod state;
mod support;
mod times;
