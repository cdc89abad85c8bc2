//! One world served by several processes, which take turns at its state file.
//!
//! A turn lasts for a request and what follows from it. Were it a whole `gh` command, two of them
//! in one pipeline would wait for each other.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ghsim_net::{BoxFuture, Reply};
use ghsim_world::Seed;
use ghsim_yaml::Diagnostic;
use http::StatusCode;
use tokio::sync::Mutex;

use crate::faults::Faults;
use crate::{Sim, problem_reply};

type Result<T> = std::result::Result<T, Diagnostic>;

/// A state file that is read before each request, and written before its answer is sent.
pub struct SharedFile {
    path: PathBuf,
    turn: Mutex<Turn>,
}

struct Turn {
    /// Requests of one process share a turn, since one may be waiting for another.
    requests: usize,
    lock: Option<File>,
    /// The file as this process last saw it.
    content: Vec<u8>,
}

impl SharedFile {
    /// `content` is what the world was started from.
    pub fn new(path: &Path, content: Vec<u8>) -> Self {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Self { path, turn: Mutex::new(Turn { requests: 0, lock: None, content }) }
    }

    /// Writes what has changed in this turn. Call it once more when the world has settled.
    pub async fn save(&self, sim: &Sim) -> Result<()> {
        let mut turn = self.turn.lock().await;
        if turn.lock.is_none() {
            return Ok(());
        }
        let seed = sim.snapshot();
        let content = seed.to_state()?;
        if content != turn.content {
            // After a failure the next turn starts from the file again.
            turn.content.clear();
            seed.save(&self.path)?;
            turn.content = content;
        }
        Ok(())
    }

    pub(crate) fn in_turn(
        self: Arc<Self>,
        sim: Sim,
        answer: impl FnOnce(&Sim) -> BoxFuture<Reply> + Send + 'static,
    ) -> BoxFuture<Reply> {
        let (reply_to, reply) = tokio::sync::oneshot::channel();
        let failure = |error: Diagnostic| {
            problem_reply(StatusCode::INTERNAL_SERVER_ERROR, &format!("ghsim: {error}"))
        };
        // On a task of its own, the turn ends even if the client leaves.
        sim.clone().spawn(async move {
            if let Err(error) = self.enter(&sim).await {
                return drop(reply_to.send(failure(error)));
            }
            let before = sim.last_seq();
            let reply = answer(&sim).await;
            let has_effects = |calls: Vec<crate::Call>| calls.iter().any(|c| !c.effects.is_empty());
            let _ = reply_to.send(match self.save(&sim).await {
                // A read only counts against a quota, and still works on a disk that takes no write.
                Err(error) if sim.calls_since(before).is_ok_and(has_effects) => failure(error),
                _ => reply,
            });
            let answered = sim.last_seq();
            sim.settle().await;
            if sim.last_seq() != answered {
                let _ = self.save(&sim).await;
            }
            self.leave().await;
        });
        Box::pin(async { reply.await.unwrap_or(Reply::Reset) })
    }

    async fn enter(&self, sim: &Sim) -> Result<()> {
        let mut turn = self.turn.lock().await;
        if turn.requests == 0 {
            let lock = self.lock().await?;
            let content = ghsim_yaml::read_bytes(&self.path)?;
            if content != turn.content {
                let seed = Seed::from_bytes(&self.path, &content)?;
                let mut state = sim.lock();
                (state.world, state.faults) = (seed.world, Faults::new(&seed.setup.faults));
                turn.content = content;
            }
            turn.lock = Some(lock);
        }
        turn.requests += 1;
        Ok(())
    }

    async fn leave(&self) {
        let mut turn = self.turn.lock().await;
        turn.requests -= 1;
        if turn.requests == 0 {
            turn.lock = None;
        }
    }

    /// Locks the folder, since each write replaces the file. The lock ends with its process.
    async fn lock(&self) -> Result<File> {
        let folder = self.path.parent().unwrap_or(&self.path).to_owned();
        let lock = || File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let locked = tokio::task::spawn_blocking(lock).await.unwrap_or_else(|e| Err(e.into()));
        locked.map_err(|error| {
            Diagnostic::new(format!("cannot lock the folder of {}: {error}", self.path.display()))
        })
    }
}
