//! Line drawings on a grid of 16, and the colours that mean something.

use maud::{Markup, Render, html};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Warn,
    Done,
    Info,
    Quiet,
}

impl Tone {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Warn => "warn",
            Self::Done => "done",
            Self::Info => "info",
            Self::Quiet => "quiet",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Alert,
    Branch,
    Check,
    Clock,
    Code,
    Comment,
    Commit,
    Cross,
    Cube,
    Eye,
    Failed,
    File,
    Flag,
    Folder,
    Issue,
    Link,
    Lock,
    Merge,
    Passed,
    Pencil,
    Person,
    Play,
    Pull,
    Pulse,
    Repo,
    Skipped,
    Tag,
}

const RING: &str = "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13z";

impl Icon {
    /// An icon that says something by itself.
    pub(crate) fn meaning(self, tone: Tone, meaning: &str) -> Markup {
        html! { span.sign.(tone.class()) role="img" aria-label=(meaning) title=(meaning) { (self) } }
    }

    fn path(self) -> [&'static str; 2] {
        let plain = |path| ["", path];
        match self {
            Self::Clock => [RING, "M8 4.5V8l2.3 1.5"],
            Self::Failed => [RING, "M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4"],
            Self::Issue => [RING, "M8 7.2a.8.8 0 100 1.6.8.8 0 000-1.6z"],
            Self::Passed => [RING, "M5.2 8.2l2 2 3.6-4"],
            Self::Play => [RING, "M6.6 5.6v4.8L10.5 8z"],
            Self::Skipped => [RING, "M5.5 10.5l5-5"],
            Self::Alert => plain("M8 2l6.5 11.5h-13zM8 6.5v3m0 2v.1"),
            Self::Branch => plain(
                "M4 5.5v5m8-5C12 9 4 7 4 10.5M4 2a1.7 1.7 0 10.1 0zm0 8.6a1.7 1.7 0 10.1 0zM12 2a1.7 1.7 0 10.1 0z",
            ),
            Self::Check => plain("M3 8.5l3.3 3.3L13 4.5"),
            Self::Code => plain("M5 4L1.5 8 5 12m6-8l3.5 4-3.5 4"),
            Self::Comment => plain("M2 2.5h12V11H7.5l-3 3v-3H2z"),
            Self::Commit => plain("M1 8h4m6 0h4M8 5a3 3 0 10.1 0z"),
            Self::Cross => plain("M4 4l8 8m0-8l-8 8"),
            Self::Cube => {
                plain("M8 1.5l5.7 3.2v6.6L8 14.5l-5.7-3.2V4.7zM2.3 4.7L8 8l5.7-3.3M8 8v6.5")
            }
            Self::Eye => {
                plain("M1 8c3.5-6.3 10.5-6.3 14 0-3.5 6.3-10.5 6.3-14 0zm7-1.8a1.8 1.8 0 10.1 0z")
            }
            Self::File => plain("M3 1.5h6.5L13 5v9.5H3zM9 1.5v4h4"),
            Self::Flag => plain("M3 14.5v-12h10l-2 3.2L13 9H3"),
            Self::Folder => plain("M1.5 3H6l1.5 2h7v8h-13z"),
            Self::Link => plain("M7 3H2.5v10.5H13V9M10 2h4v4m0-4L7.5 8.5"),
            Self::Lock => plain("M3 7h10v7H3zm2 0V4.8a3 3 0 016 0V7"),
            Self::Merge => plain(
                "M4 5.5v5m.5-5C6 8 8 8.5 10.3 8.5M4 2a1.7 1.7 0 10.1 0zm0 8.6a1.7 1.7 0 10.1 0zm8-3.8a1.7 1.7 0 10.1 0z",
            ),
            Self::Pencil => plain("M2 14l.8-3.5L11.3 2 14 4.7l-8.5 8.5zM9.5 4L12 6.5"),
            Self::Person => plain("M8 2a3 3 0 10.1 0zM2.5 14.5a5.6 5.6 0 0111 0"),
            Self::Pull => plain(
                "M3.5 5.5v5m9 0V6a2.3 2.3 0 00-2.3-2.3H8m1.6-1.9L7.7 3.7l1.9 1.9M3.5 2a1.7 1.7 0 10.1 0zm0 8.6a1.7 1.7 0 10.1 0zm9 0a1.7 1.7 0 10.1 0z",
            ),
            Self::Pulse => plain("M1 8h3l2-5.5 4 11L12 8h3"),
            Self::Repo => plain("M3 12.8V3.2a1.7 1.7 0 011.7-1.7H13v13H4.7a1.7 1.7 0 010-3.4H13"),
            Self::Tag => plain("M2 2h5.5l6.8 6.8-5.5 5.5L2 7.5zm3.2 3.1v.1"),
        }
    }
}

impl Render for Icon {
    fn render(&self) -> Markup {
        html! { svg.icon viewBox="0 0 16 16" aria-hidden="true" { path d=(self.path().concat()) {} } }
    }
}
