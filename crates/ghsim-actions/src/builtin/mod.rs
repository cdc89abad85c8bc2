//! Stand-ins for the actions that nearly every workflow uses, so that none needs the network.

mod artifacts;
mod cache;
mod checkout;
mod setup;

pub(crate) use self::cache::PendingSave;
use crate::{
    error::Result,
    files::text,
    job::{Inputs, Invocation, Worker},
};

#[derive(Clone)]
pub(crate) enum Builtin {
    Checkout,
    UploadArtifact,
    /// Before version 5, it gave even a lone artifact a folder of its own.
    DownloadArtifact {
        nests_one: bool,
    },
    Cache,
    RestoreCache,
    SaveCache,
    /// `actions/setup-TOOL`.
    Setup(String),
}

impl Builtin {
    pub(crate) fn named(repository: &str, path: &str, git_ref: &str) -> Option<Self> {
        Some(match (repository.to_lowercase().strip_prefix("actions/")?, path) {
            ("checkout", "") => Self::Checkout,
            ("upload-artifact", "") => Self::UploadArtifact,
            ("download-artifact", "") => Self::DownloadArtifact {
                nests_one: matches!(git_ref.split('.').next(), Some("v3" | "v4")),
            },
            ("cache", "") => Self::Cache,
            ("cache", "restore") => Self::RestoreCache,
            ("cache", "save") => Self::SaveCache,
            (other, "") => Self::Setup(other.strip_prefix("setup-")?.into()),
            _ => return None,
        })
    }

    /// The inputs that the real action declares, where they are known.
    pub(crate) fn inputs(&self) -> Option<&'static [&'static str]> {
        Some(match self {
            Self::Checkout => checkout::INPUTS,
            Self::UploadArtifact => artifacts::UPLOAD_INPUTS,
            Self::DownloadArtifact { .. } => artifacts::DOWNLOAD_INPUTS,
            Self::Cache | Self::RestoreCache | Self::SaveCache => cache::INPUTS,
            Self::Setup(tool) => return setup::inputs(tool),
        })
    }

    /// Gives what is left for the end of the job.
    pub(crate) async fn run(
        &self,
        worker: &mut Worker<'_>,
        inputs: &Inputs,
        invocation: &Invocation,
    ) -> Result<Option<PendingSave>> {
        match self {
            Self::Checkout => checkout::run(worker, inputs, invocation).await?,
            Self::UploadArtifact => artifacts::upload(worker, inputs)?,
            Self::DownloadArtifact { nests_one } => {
                artifacts::download(worker, inputs, *nests_one)?
            }
            Self::Cache => return cache::restore(worker, inputs),
            Self::RestoreCache => drop(cache::restore(worker, inputs)?),
            Self::SaveCache => PendingSave::new(inputs)?.run(worker)?,
            Self::Setup(tool) => setup::run(worker, tool, inputs, invocation).await?,
        }
        Ok(None)
    }
}

impl Worker<'_> {
    fn output(&mut self, name: &str, value: impl ToString) {
        self.said.outputs.insert(name.into(), value.to_string());
    }

    /// The lines of a `path` input, with `~` for the job's home.
    fn patterns(&self, lines: &[String]) -> Vec<String> {
        let home = text(&self.machine.home());
        let expand = |line: &String| match line.trim_start_matches('!').strip_prefix('~') {
            Some(rest) => format!("{}{home}{rest}", if line.starts_with('!') { "!" } else { "" }),
            None => line.clone(),
        };
        lines.iter().map(expand).collect()
    }
}
