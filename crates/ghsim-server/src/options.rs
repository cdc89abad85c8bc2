use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use ghsim_api::Api;
use ghsim_net::HostPattern;

use crate::{Call, Live, SharedFile, Sim};

/// How a world is served, beyond what its file says.
#[derive(Clone)]
pub struct Options {
    pub address: SocketAddr,
    pub api: Api,
    /// Refuses a call that has an `ignored-key` or `deprecated` finding.
    pub strict: bool,
    /// Outside hosts that may be reached, besides those of the world file.
    pub allow: Vec<HostPattern>,
    /// Runs children in a network that holds only the simulator and the allowed hosts.
    pub isolate: bool,
    /// Refuses every write, with this message.
    pub read_only: Option<String>,
    /// Has the real GitHub answer reads in the world's place, and refuses every write.
    pub live: Option<Live>,
    /// Keeps the world in a file that other processes serve too.
    pub shared_file: Option<Arc<SharedFile>>,
    /// Domains that a [`Mount`](crate::Mount) will serve, for which the authority must vouch.
    pub extra_domains: Vec<String>,
    /// The ghsim binary, which children then find as `gh`. Without it the log has no `gh` lines.
    pub wrapper: Option<PathBuf>,
    /// Each is called on every new world, forks included, to mount routes and subscribe.
    pub equip: Vec<fn(&Sim)>,
    /// Sees each line as it is logged. The world is locked meanwhile.
    pub on_call: Option<Arc<OnCall>>,
}

type OnCall = dyn Fn(&Call) + Send + Sync;

impl Default for Options {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            api: Api::default(),
            strict: false,
            allow: Vec::new(),
            isolate: false,
            read_only: None,
            live: None,
            shared_file: None,
            extra_domains: Vec::new(),
            wrapper: None,
            equip: Vec::new(),
            on_call: None,
        }
    }
}
