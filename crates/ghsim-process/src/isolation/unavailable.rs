use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;

use tokio::net::TcpSocket;
use tokio::runtime::Handle;

use crate::{Error, Result};

/// Only Linux has network namespaces, so there is no value of this type.
#[derive(Debug)]
pub enum Isolation {}

impl Isolation {
    pub fn new(_runtime: &Handle) -> Result<Self> {
        Err(Error::IsolationNeedsLinux)
    }

    pub fn listen(&self, _ports: &[u16]) -> Result<Vec<TcpListener>> {
        match *self {}
    }

    pub fn socket(&self, _ipv6: bool) -> Result<TcpSocket> {
        match *self {}
    }

    pub fn confine(self: Arc<Self>, _command: &mut Command) {
        match *self {}
    }
}
