use ghsim_core::World;
use ghsim_server::Sim;
use serde_json::json;

use super::runs::runs_between;
use crate::{Answer, Expect, SeenEffect, Window};

/// Reads from a running world what an `expect` needs, for the time since a mark.
#[derive(Clone)]
pub struct Observer {
    seq: u64,
    world: World,
}

impl Observer {
    /// Marks the present.
    pub fn new(sim: &Sim) -> Self {
        Self { seq: sim.last_seq(), world: sim.world() }
    }

    /// The calls, effects, runs and reads since the mark, and the mark from which the next go on.
    pub async fn observe(
        &self,
        sim: &Sim,
        expect: &Expect,
    ) -> ghsim_server::Result<(Window, Self)> {
        let (calls, world) = (sim.calls_since(self.seq)?, sim.world());
        let mut window = Window { runs: runs_between(&self.world, &world), ..Window::default() };
        let next = Self { seq: calls.last().map_or(self.seq, |call| call.seq), world };
        for call in calls.into_iter().filter(|call| !call.world) {
            window
                .effects
                .extend(call.effects.iter().map(|effect| SeenEffect::new(Some(call.seq), effect)));
            window.calls.push(json!(call));
        }
        for read in &expect.state {
            window.reads.insert(read.get.value.clone(), read_api(sim, &read.get).await);
        }
        Ok((window, next))
    }
}

/// Reads the REST API, and leaves no trace.
pub(crate) async fn read_api(sim: &Sim, path: &str) -> Answer {
    let response = sim.get(path).await;
    let bytes = response.body();
    let body =
        serde_json::from_slice(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
    Answer { status: response.status().as_u16(), body }
}
