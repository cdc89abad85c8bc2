use std::fmt;

/// A value of the `X-GitHub-Api-Version` header. The default is what a request without it gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ApiVersion {
    #[default]
    V2022_11_28,
    V2026_03_10,
}

impl ApiVersion {
    /// Oldest first.
    pub const ALL: [Self; 2] = [Self::V2022_11_28, Self::V2026_03_10];

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.as_str() == text)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::V2022_11_28 => "2022-11-28",
            Self::V2026_03_10 => "2026-03-10",
        }
    }
}

impl fmt::Display for ApiVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
