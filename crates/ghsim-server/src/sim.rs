//! A world on a port: starting it, reading it, changing it and ending it.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use ghsim_api::{Api, Finding};
use ghsim_core::identity::Actor;
use ghsim_core::{Effect, Event, Tx, World};
use ghsim_net::{Authority, HostPattern, Outbound, Port};
use ghsim_process::{Isolation, Routing, gh};
use ghsim_world::{Seed, Setup, random_token};
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard, RwLock};
use tempfile::TempDir;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use crate::deliveries::Queues;
use crate::door::Door;
use crate::faults::Faults;
use crate::log::Log;
use crate::secrets::Secrets;
use crate::watch::Watch;
use crate::wrapper::GhCommands;
use crate::{Call, Error, Mount, News, Notice, Options, Result, Via};

/// Owns a running world. Dropping it closes the port and cancels the world's tasks.
pub struct Server {
    sim: Sim,
    port: Port,
    _socket_folder: Option<TempDir>,
}

/// A handle on a running world.
#[derive(Clone)]
pub struct Sim(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) seed: Seed,
    pub(crate) options: Options,
    pub(crate) api: RwLock<Api>,
    pub(crate) allowed: Vec<HostPattern>,
    pub(crate) routing: Routing,
    pub(crate) runtime: Handle,
    pub(crate) mounts: RwLock<Vec<Arc<dyn Mount>>>,
    pub(crate) job_variables: RwLock<Vec<(String, String)>>,
    /// How many [`Work`](crate::Work) guards are alive.
    pub(crate) busy: watch::Sender<usize>,
    pub(crate) resets: watch::Sender<()>,
    pub(crate) ended: watch::Sender<bool>,
    address: SocketAddr,
    control_key: String,
    outbound: Outbound,
    state: Mutex<State>,
}

/// One lock holds all this, so the log's order is the order in which the world changed.
pub(crate) struct State {
    pub(crate) world: World,
    pub(crate) faults: Faults,
    pub(crate) queues: Queues,
    pub(crate) watch: Watch,
    pub(crate) gh: GhCommands,
    pub(crate) subscribers: Vec<mpsc::UnboundedSender<Notice>>,
    pub(crate) log: Log,
    secrets: Secrets,
}

impl Server {
    /// The port answers as soon as this returns. `runtime` needs its I/O and time drivers.
    pub fn start(runtime: &Handle, seed: Seed, mut options: Options) -> Result<Self> {
        let mut allowed = options.allow.clone();
        for host in &seed.setup.network.allow {
            allowed.push(host.parse().map_err(|error| host.error(format!("{error}")))?);
        }
        let listener = Port::bind(options.address)?;
        let address = listener.local_addr().map_err(ghsim_net::Error::Io)?;
        let authority = authority(&options.extra_domains)?;
        let isolation = options.isolate.then(|| Isolation::new(runtime)).transpose()?.map(Arc::new);
        let way_out = || Outbound::from_variables(|name| std::env::var(name).ok());
        let outbound = match isolation.clone() {
            Some(inside) => way_out().preferring(move |ipv6| inside.socket(ipv6).ok()),
            None => way_out(),
        };
        // Go before 1.27 takes no CA from a variable on macOS, so gh needs a way without TLS there.
        let socket_folder =
            cfg!(target_os = "macos").then(TempDir::new).transpose().map_err(Error::Folder)?;
        let routing = Routing {
            port: address.port(),
            ca_pem: authority.pem().to_owned(),
            outside_hosts: !allowed.is_empty(),
            gh_socket: socket_folder.as_ref().map(|folder| folder.path().join("gh")),
            wrapper: options
                .wrapper
                .clone()
                .map(|program| gh::Wrapper { program, key: random_token("") }),
            isolation,
        };
        let state = State {
            world: seed.world.clone(),
            faults: Faults::new(&seed.setup.faults),
            queues: Queues::default(),
            watch: Watch::default(),
            gh: GhCommands::default(),
            subscribers: Vec::new(),
            log: Log::default(),
            secrets: Secrets::default(),
        };
        let sim = Sim(Arc::new(Shared {
            api: RwLock::new(std::mem::take(&mut options.api)),
            seed,
            options,
            allowed,
            routing,
            runtime: runtime.clone(),
            mounts: RwLock::default(),
            job_variables: RwLock::default(),
            busy: watch::Sender::new(0),
            resets: watch::Sender::new(()),
            ended: watch::Sender::new(false),
            address,
            control_key: random_token("sim_"),
            outbound,
            state: Mutex::new(state),
        }));
        sim.hide("control key", sim.control_key());
        if let Some(token) = sim.0.options.live.as_ref().and_then(|live| live.token.as_ref()) {
            sim.hide("GH_TOKEN", token);
        }
        for name in sim.0.seed.env_secrets() {
            sim.hide(name, &std::env::var(name).unwrap_or_default());
        }

        let door = Arc::new(Door(sim.clone()));
        let port = Port::open(runtime, listener, door, authority, Arc::new(way_out()))?;
        if let Some(isolation) = &sim.0.routing.isolation {
            let named = sim.0.allowed.iter().filter_map(HostPattern::port);
            let ports: BTreeSet<u16> = named.chain([80, 443, address.port()]).collect();
            for listener in isolation.listen(&Vec::from_iter(ports))? {
                port.adopt(listener, None)?;
            }
        }
        // Children are always routed to 127.0.0.1.
        if !address.ip().is_unspecified() && address.ip() != Ipv4Addr::LOCALHOST {
            port.adopt(Port::bind((Ipv4Addr::LOCALHOST, address.port()).into())?, None)?;
        }
        if let Some(socket) = &sim.0.routing.gh_socket {
            port.listen_unix(socket, None)?;
        }
        sim.0.options.equip.iter().for_each(|equip| equip(&sim));
        Ok(Self { sim, port, _socket_folder: socket_folder })
    }

    pub fn port(&self) -> &Port {
        &self.port
    }
}

/// Worlds share an authority where they can: a client in the test's own process reads its roots once.
fn authority(extra_domains: &[String]) -> Result<Arc<Authority>> {
    static SHARED: OnceLock<Arc<Authority>> = OnceLock::new();
    if !extra_domains.is_empty() {
        return Ok(Arc::new(Authority::new(extra_domains)?));
    }
    if let Some(shared) = SHARED.get() {
        return Ok(shared.clone());
    }
    let new = Arc::new(Authority::new(&[])?);
    Ok(SHARED.get_or_init(|| new).clone())
}

impl Deref for Server {
    type Target = Sim;

    fn deref(&self) -> &Sim {
        &self.sim
    }
}

impl Drop for Server {
    /// Tasks, mounts and subscribers may hold handles, which would keep the world for ever.
    fn drop(&mut self) {
        self.0.ended.send_replace(true);
        // It owns a temporary folder, and the process may exit before the last handle goes.
        *self.0.api.write() = Api::default();
        let mounts = std::mem::take(&mut *self.0.mounts.write());
        let subscribers = std::mem::take(&mut self.lock().subscribers);
        drop((mounts, subscribers));
    }
}

impl Sim {
    /// The base URL, which is also the proxy.
    pub fn url(&self) -> String {
        let mut address = self.0.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}")
    }

    pub fn control_key(&self) -> &str {
        &self.0.control_key
    }

    pub fn setup(&self) -> &Setup {
        &self.0.seed.setup
    }

    /// The client for what the world itself sends. Ask [`Sim::allows`] first.
    pub fn outbound(&self) -> &Outbound {
        &self.0.outbound
    }

    /// The world as it is now. The copy costs nothing.
    pub fn world(&self) -> World {
        self.lock().world.clone()
    }

    /// A seed that goes on from here, for a fork or a state file.
    pub fn snapshot(&self) -> Seed {
        let state = self.lock();
        let mut world = state.world.clone();
        for (secret, _) in
            state.world.identities.tokens.iter().filter(|(_, token)| token.origin.world_step)
        {
            world.identities.tokens.remove(secret);
        }
        Seed { world, setup: Setup { faults: state.faults.remaining(), ..self.setup().clone() } }
    }

    /// Returns to the seed, with an empty log.
    pub fn reset(&self) {
        let mut state = self.lock();
        self.0.resets.send_replace(());
        state.world = self.0.seed.world.clone();
        state.faults = Faults::new(&self.setup().faults);
        (state.queues, state.watch, state.log) = Default::default();
        self.announce(&mut state, &News::Reset);
    }

    /// Runs rules of the core with no request. On `Ok` the change is kept, logged and announced.
    /// The world is locked meanwhile, so `act` must not use this handle.
    pub fn transact<T, E>(
        &self,
        actor: Actor,
        act: impl FnOnce(&mut Tx) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let mut state = self.lock();
        let (world, run) = (actor.origin.world_step, actor.origin.run);
        let mut tx = Tx::begin(&state.world, actor, Timestamp::now());
        let value = act(&mut tx)?;
        let (changed, events) = tx.commit();
        let effects = self.keep(&mut state, changed, events);
        if !effects.is_empty() {
            self.append(
                &mut state,
                Call { via: Via::Github, world, run, effects, ..Call::default() },
            );
        }
        Ok(value)
    }

    /// Adds a line to the log, and gives its `seq`.
    pub fn record(&self, call: Call) -> u64 {
        self.append(&mut self.lock(), call)
    }

    /// The `seq` of the newest line, or 0.
    pub fn last_seq(&self) -> u64 {
        self.lock().log.last_seq()
    }

    /// The whole log, the world's own steps included.
    pub fn calls(&self) -> Result<Vec<Call>> {
        self.calls_since(0)
    }

    /// The lines after `seq`. An `unread-page` finding is there for as long as the page is unread.
    pub fn calls_since(&self, seq: u64) -> Result<Vec<Call>> {
        let (mut calls, end) = (Vec::<Call>::new(), self.last_seq());
        loop {
            let batch = self.calls_after(calls.last().map_or(seq, |call| call.seq))?;
            let is_last = batch.last().is_none_or(|call| call.seq >= end);
            calls.extend(batch);
            if is_last {
                return Ok(calls);
            }
        }
    }

    /// Like [`Sim::calls_since`], but only as many lines as are cheap to hold. At the end, none.
    pub fn calls_after(&self, seq: u64) -> Result<Vec<Call>> {
        let state = self.lock();
        let mut calls = state.log.batch_after(seq).map_err(Error::Log)?;
        for (late_seq, finding) in state.watch.unread_pages() {
            if let Ok(index) = calls.binary_search_by_key(&late_seq, |call| call.seq) {
                calls[index].findings.push(finding.clone());
                state.secrets.redact(&mut calls[index]);
            }
        }
        Ok(calls)
    }

    /// What the subject did, and what followed from it.
    pub fn effects(&self) -> Result<Vec<Effect>> {
        Ok(self
            .calls()?
            .into_iter()
            .filter(|call| !call.world)
            .flat_map(|call| call.effects)
            .collect())
    }

    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.calls()?.into_iter().flat_map(|call| call.findings).collect())
    }

    /// Has the log show `name` wherever `value` would appear.
    pub fn hide(&self, name: &str, value: &str) {
        self.lock().secrets.add(name, value);
    }

    /// The name and value of each credential that the world has ever held.
    pub fn secrets(&self) -> Vec<(String, String)> {
        let state = &mut *self.lock();
        state.secrets.learn(&state.world);
        state.secrets.named_values()
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock()
    }

    /// Makes `world` the world, and tells subscribers of the events that led to it.
    pub(crate) fn keep(&self, state: &mut State, world: World, events: Vec<Event>) -> Vec<Effect> {
        // Should this panic, nothing has changed yet.
        let effects = events.iter().map(Event::effect).collect();
        state.secrets.learn(&state.world);
        state.world = world;
        if !events.is_empty() {
            self.deliver(state, &events);
            self.announce(state, &News::Events(events));
        }
        effects
    }

    pub(crate) fn append(&self, state: &mut State, mut call: Call) -> u64 {
        let seq = state.log.last_seq() + 1;
        call.seq = seq;
        call.excuse();
        state.secrets.learn(&state.world);
        state.secrets.redact(&mut call);
        if let Some(on_call) = &self.0.options.on_call {
            on_call(&call);
        }
        state.log.push(call);
        seq
    }
}
