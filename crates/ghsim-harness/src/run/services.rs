//! Programs that run throughout a scenario.

use std::{
    collections::BTreeSet,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener},
    process::Command,
};

use ghsim_process::{Io, Isolation, Output, Process};
use indexmap::IndexMap;
use parking_lot::Mutex;
use tokio::net::TcpSocket;

use super::{POLL, obstacles::process_problem, shell};
use crate::{Printed, Problem, ProblemKind, scenario::Service};

/// A port is free between being chosen and being bound, so the system may offer it twice.
static PROMISED: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());

/// A port that no other case of this process gets while this lives.
pub(super) struct Port(pub u16);

impl Port {
    pub(super) fn reserve() -> io::Result<Self> {
        let mut taken = Vec::new();
        loop {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            let port = listener.local_addr()?.port();
            if PROMISED.lock().insert(port) {
                return Ok(Self(port));
            }
            taken.push(listener);
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        PROMISED.lock().remove(&self.0);
    }
}

#[derive(Default)]
pub(super) struct Services(IndexMap<String, Running>);

struct Running {
    spec: Service,
    process: Process,
    /// What its earlier processes printed.
    earlier: Printed,
    /// How much of stdout and of stderr belongs to closed windows.
    closed: (usize, usize),
}

impl Services {
    /// Starts the service, after stopping it if it runs.
    pub(super) async fn start(
        &mut self,
        name: &str,
        spec: &Service,
        command: Command,
    ) -> Result<(), Problem> {
        let (mut earlier, mut closed) = Default::default();
        if let Some(old) = self.0.get_mut(name) {
            old.process.end().await.map_err(process_problem)?;
            (earlier, closed) = (old.printed(), old.closed);
        }
        let process =
            shell::spawn(command, Io::default()).map_err(|problem| problem.at(&spec.run.place))?;
        self.0.insert(name.to_owned(), Running { spec: spec.clone(), process, earlier, closed });
        Ok(())
    }

    pub(super) async fn ready(
        &mut self,
        name: &str,
        isolation: Option<&Isolation>,
    ) -> Result<(), Problem> {
        let Some(service) = self.0.get_mut(name) else { return Ok(()) };
        while !service.is_ready(isolation).await {
            service.check(name)?;
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }

    /// Fails if a service has crashed.
    pub(super) fn check(&mut self) -> Result<(), Problem> {
        self.0.iter_mut().try_for_each(|(name, service)| service.check(name))
    }

    pub(super) fn crashed(&mut self) -> Vec<String> {
        let each = self.0.iter_mut();
        each.filter_map(|(name, service)| service.check(name).err().map(|_| name.clone())).collect()
    }

    /// What each printed in the open window.
    pub(super) fn printed(&self) -> IndexMap<String, Printed> {
        let each = self.0.iter().map(|(name, service)| {
            let (all, (out, err)) = (service.printed(), service.closed);
            let after = |text: &str, at: usize| {
                text[text.ceil_char_boundary(at.min(text.len()))..].to_owned()
            };
            (
                name.clone(),
                Printed { stdout: after(&all.stdout, out), stderr: after(&all.stderr, err) },
            )
        });
        each.collect()
    }

    /// Moves the output that a window holds out of the next one.
    pub(super) fn close_window(&mut self, held: &IndexMap<String, Printed>) {
        for (name, printed) in held {
            if let Some(Running { closed, .. }) = self.0.get_mut(name) {
                *closed = (closed.0 + printed.stdout.len(), closed.1 + printed.stderr.len());
            }
        }
    }

    pub(super) fn into_processes(self) -> impl Iterator<Item = Process> {
        self.0.into_values().map(|service| service.process)
    }
}

impl Running {
    fn printed(&self) -> Printed {
        let Output { stdout, stderr, .. } = self.process.output();
        Printed {
            stdout: self.earlier.stdout.clone() + &stdout,
            stderr: self.earlier.stderr.clone() + &stderr,
        }
    }

    async fn is_ready(&mut self, isolation: Option<&Isolation>) -> bool {
        let Some(sign) = &self.spec.ready else { return true };
        match sign.parse::<u16>() {
            Ok(port) => is_listening(port, isolation).await,
            Err(_) => self.process.output().combined.contains(sign.as_str()),
        }
    }

    /// Status 0 is no crash: the command may have left its work to a background process.
    fn check(&mut self, name: &str) -> Result<(), Problem> {
        let Some(exit) = self.process.try_wait().ok().flatten().filter(|exit| !exit.success())
        else {
            return Ok(());
        };
        let kind =
            if exit.status() == 127 { ProblemKind::MissingProgram } else { ProblemKind::Exit };
        let problem =
            Problem::new(kind, format!("the service `{name}` exited with {}", exit.status()));
        Err(problem.at(&self.spec.run.place).output("output", self.process.output().combined))
    }
}

async fn is_listening(port: u16, isolation: Option<&Isolation>) -> bool {
    for address in [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()] {
        let socket = match isolation {
            Some(inside) => inside.socket(address.is_ipv6()).ok(),
            None if address.is_ipv6() => TcpSocket::new_v6().ok(),
            None => TcpSocket::new_v4().ok(),
        };
        if let Some(socket) = socket
            && socket.connect((address, port).into()).await.is_ok()
        {
            return true;
        }
    }
    false
}
