pub(crate) type Result<T> = std::result::Result<T, Trouble>;

/// Why a step, a job or a run cannot go on.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Trouble {
    /// It would fail on GitHub too.
    #[error("{0}")]
    Failed(String),
    /// It might work on GitHub, so the verdict is blocked.
    #[error("unsupported: {0}")]
    Unsupported(String),
    #[error("The operation was canceled.")]
    Cancelled,
}

impl Trouble {
    pub(crate) fn failed(message: impl ToString) -> Self {
        Self::Failed(message.to_string())
    }

    pub(crate) fn unsupported(what: impl ToString) -> Self {
        Self::Unsupported(what.to_string())
    }

    pub(crate) fn needs_docker(action: impl std::fmt::Display) -> Self {
        Self::Unsupported(format!("the Docker action `{action}`; stub it under `actions.uses`"))
    }
}

impl From<ghsim_core::Error> for Trouble {
    fn from(error: ghsim_core::Error) -> Self {
        Self::failed(error)
    }
}

impl From<ghsim_git::Error> for Trouble {
    fn from(error: ghsim_git::Error) -> Self {
        Self::failed(error)
    }
}

impl From<ghsim_workflow::Error> for Trouble {
    fn from(error: ghsim_workflow::Error) -> Self {
        Self::Failed(format!("The template is not valid. {error}"))
    }
}

impl From<std::io::Error> for Trouble {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error)
    }
}

impl From<ghsim_process::Error> for Trouble {
    fn from(error: ghsim_process::Error) -> Self {
        match error {
            ghsim_process::Error::NoWorkingFolder { .. } => Self::failed(error),
            // What this machine lacks says nothing about the workflow.
            _ => Self::unsupported(error),
        }
    }
}
