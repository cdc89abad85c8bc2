//! Many worlds in one process, each with the control API on its port.

mod query;
mod routes;

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::sync::Arc;

use ghsim_process::Environment;
use ghsim_world::Seed;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::runtime::Handle;
use tokio::sync::Notify;

pub use self::query::Query;
use self::routes::Control;
use crate::{Child, Options, Result, Server, Sim};

/// The worlds of one `ghsim serve`. Dropping it ends them all.
pub struct Fleet(Arc<Worlds>);

struct Worlds {
    runtime: Handle,
    options: Options,
    /// By URL. The environment's folder holds the files that `env` points to.
    running: Mutex<HashMap<String, (Server, Environment)>>,
    emptied: Notify,
}

/// How to reach a world that is up.
#[derive(Clone, Debug, Serialize)]
pub struct Ready {
    pub url: String,
    pub control_key: String,
    /// What to lay over a client's variables. One that would lead to the real GitHub is set empty.
    pub env: BTreeMap<String, String>,
}

impl Fleet {
    /// Starts the first world at `options.address`. Later ones get a free port, and no `on_call`.
    pub fn start(runtime: &Handle, seed: Seed, options: Options) -> Result<(Self, Sim, Ready)> {
        let address = SocketAddr::new(options.address.ip(), 0);
        let later = Options { address, on_call: None, ..options.clone() };
        let worlds = Worlds {
            runtime: runtime.clone(),
            options: later,
            running: Mutex::default(),
            emptied: Notify::new(),
        };
        let fleet = Self(Arc::new(worlds));
        let (first, ready) = fleet.0.launch(seed, options)?;
        Ok((fleet, first, ready))
    }

    /// Waits until the last world has been deleted.
    pub async fn emptied(&self) {
        self.0.emptied.notified().await;
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        let running = std::mem::take(&mut *self.0.running.lock());
        drop(running);
    }
}

impl Worlds {
    fn launch(self: &Arc<Self>, seed: Seed, options: Options) -> Result<(Sim, Ready)> {
        let server = Server::start(&self.runtime, seed, options)?;
        server.mount(Control(self.clone()));
        let environment = server.environment(Child::default())?;
        let ready = Ready {
            url: server.url(),
            control_key: server.control_key().into(),
            env: environment.overlay(),
        };
        let sim = Sim::clone(&server);
        self.running.lock().insert(ready.url.clone(), (server, environment));
        Ok((sim, ready))
    }

    fn end(&self, sim: &Sim) {
        let mut running = self.running.lock();
        running.remove(&sim.url());
        if running.is_empty() {
            self.emptied.notify_one();
        }
    }
}
