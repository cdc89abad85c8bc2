use ghsim_yaml::Diagnostic;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The fault of a file or an argument, a step that GitHub refuses included.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    /// A step that needs a program which is missing, or something that is not simulated.
    #[error(transparent)]
    Blocked(Diagnostic),
    #[error(transparent)]
    Net(#[from] ghsim_net::Error),
    #[error(transparent)]
    Process(#[from] ghsim_process::Error),
    #[error("cannot keep the call log in a temporary file: {0}")]
    Log(std::io::Error),
    #[error("cannot make a temporary folder: {0}; set TMPDIR to a writable folder")]
    Folder(std::io::Error),
}
