use std::io;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal;
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe::Receiver;
use tokio::task::JoinSet;

use crate::family::Family;
use crate::output::{OnLine, Recorder};
use crate::{Error, Exit, Output, Result, Stream};

/// How long a process has between SIGTERM and SIGKILL.
pub(crate) const GRACE: Duration = Duration::from_secs(2);

/// What a [`Process`] reads, and what becomes of its output.
#[derive(Default)]
pub struct Io {
    stdin: Option<Vec<u8>>,
    limit: Option<usize>,
    merged: bool,
    on_line: Option<OnLine>,
}

impl Io {
    /// Without this, stdin is empty.
    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { stdin: Some(bytes.into()), ..self }
    }

    /// How many bytes to keep of each stream: 8 MiB unless set.
    pub fn limit(self, bytes: usize) -> Self {
        Self { limit: Some(bytes), ..self }
    }

    /// Sends stderr to stdout, which keeps their exact order.
    pub fn merged(self) -> Self {
        Self { merged: true, ..self }
    }

    /// Is told of each line as it comes, without its ending, and whatever the limit.
    pub fn on_line(self, on_line: impl FnMut(Stream, &str) + Send + 'static) -> Self {
        Self { on_line: Some(Box::new(on_line)), ..self }
    }
}

/// A child in a process group of its own. On drop it is killed with all its descendants.
pub struct Process {
    family: Family,
    pipes: Vec<(Stream, Arc<Receiver>)>,
    recorder: Arc<Mutex<Recorder>>,
    _tasks: JoinSet<()>,
}

/// Runs a command to its end or its deadline, and then ends whatever it left running.
pub async fn run(command: Command, io: Io, deadline: Option<Instant>) -> Result<(Exit, Output)> {
    let mut process = Process::spawn(command, io)?;
    let exit = process.wait(deadline).await?;
    process.end().await?;
    Ok((exit, process.output()))
}

impl Process {
    /// Needs a tokio runtime, on which output is read whether or not anybody waits.
    pub fn spawn(mut command: Command, io: Io) -> Result<Self> {
        command.stdin(if io.stdin.is_some() { Stdio::piped() } else { Stdio::null() });
        let pipes = connect_output(&mut command, io.merged)
            .map_err(|cause| Error::spawning(&command, cause))?;
        let mut family = Family::spawn(command, true)?;
        let recorder = Arc::new(Mutex::new(Recorder::new(io.limit.unwrap_or(8 << 20), io.on_line)));
        let mut tasks = JoinSet::new();
        for (stream, pipe) in &pipes {
            tasks.spawn(follow(*stream, pipe.clone(), recorder.clone()));
        }
        if let (Some(bytes), Some(mut stdin)) = (io.stdin, family.child().stdin.take()) {
            // A child is free to leave its input unread.
            tasks.spawn(async move { drop(stdin.write_all(&bytes).await) });
        }
        Ok(Self { family, pipes, recorder, _tasks: tasks })
    }

    /// Waits for the command itself; what it started in the background runs on. At the deadline all
    /// are ended. The future may be dropped and asked for again.
    pub async fn wait(&mut self, deadline: Option<Instant>) -> Result<Exit> {
        let exit = match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline.into(), self.family.wait()).await,
            None => Ok(self.family.wait().await),
        };
        let Ok(exit) = exit else { return self.end().await.map(|_| Exit::TimedOut) };
        self.drain();
        exit
    }

    /// How the command ended, if it has.
    pub fn try_wait(&mut self) -> Result<Option<Exit>> {
        let exit = self.family.child().try_wait().map_err(Error::Child)?.map(Exit::from);
        Ok(exit.inspect(|_| self.drain()))
    }

    /// Signals the command and its descendants.
    pub fn signal(&mut self, signal: Signal) {
        self.family.signal(Some(signal));
    }

    /// Ends the command and its descendants: SIGTERM, and two seconds later SIGKILL.
    pub async fn end(&mut self) -> Result<Exit> {
        let exit = self.family.end(GRACE).await;
        self.drain();
        exit
    }

    /// The output so far.
    pub fn output(&self) -> Output {
        self.recorder.lock().output()
    }

    /// Reads what the pipes hold now. Their end may never come, as a grandchild can keep them open.
    fn drain(&self) {
        // Enough for the largest pipe, and a stop for a grandchild that writes without end.
        const MOST_READS: usize = (1 << 20) / CHUNK;
        let mut recorder = self.recorder.lock();
        let mut chunk = [0; CHUNK];
        for (stream, pipe) in &self.pipes {
            for _ in 0..MOST_READS {
                let Ok(length @ 1..) = nix::unistd::read(&**pipe, &mut chunk) else { break };
                recorder.record(*stream, &chunk[..length]);
            }
            recorder.finish_line(*stream);
        }
    }
}

const CHUNK: usize = 16 << 10;

fn connect_output(command: &mut Command, merged: bool) -> io::Result<Vec<(Stream, Arc<Receiver>)>> {
    let mut pipes = Vec::new();
    let mut open = |stream| -> io::Result<io::PipeWriter> {
        let (reader, writer) = io::pipe()?;
        pipes.push((stream, Arc::new(Receiver::from_owned_fd(reader.into())?)));
        Ok(writer)
    };
    let stdout = open(Stream::Stdout)?;
    let stderr = if merged { stdout.try_clone()? } else { open(Stream::Stderr)? };
    command.stdout(stdout).stderr(stderr);
    Ok(pipes)
}

async fn follow(stream: Stream, pipe: Arc<Receiver>, recorder: Arc<Mutex<Recorder>>) {
    let mut chunk = vec![0; CHUNK];
    while pipe.readable().await.is_ok() {
        {
            // Reading under the lock keeps the order when `drain` reads too.
            let mut recorder = recorder.lock();
            match pipe.try_read(&mut chunk) {
                Ok(length @ 1..) => recorder.record(stream, &chunk[..length]),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                _ => return recorder.finish_line(stream),
            }
        }
        // A child that writes without pause must not starve the task that holds its deadline.
        tokio::task::yield_now().await;
    }
}
