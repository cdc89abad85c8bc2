#![cfg(test)]

mod acceptance;
