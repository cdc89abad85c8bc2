//! What a fault waits for.

use std::borrow::Cow;
use std::fmt;

use ghsim_yaml::{Diagnostic, Node, OrMap, Result, deserialize_with, nearest_or, suggestion};
use globset::{GlobBuilder, GlobMatcher};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "*"];
const FORMS: &str = "write an operation id, `GET /path/*`, `mutation.FIELD`, `query.FIELD`, \
    `gh COMMAND`, `git push`, `git fetch`, `{effect: EVENT}` or `{webhook: EVENT}`";

/// It displays in a form that reads back as the same match.
#[derive(Clone, Debug)]
pub enum FaultMatch {
    /// A REST operation id, or a pattern such as `issues/*`.
    Operation(GlobMatcher),
    /// Without a method, any. In the path `*` is one segment and `**` many.
    Route {
        method: Option<String>,
        path: GlobMatcher,
    },
    /// `query.FIELD` or `mutation.FIELD`.
    GraphQl(String),
    /// The words after `gh`.
    Gh(Vec<String>),
    Git(GitService),
    /// A write by any door: `event`, `event.action` or `*`.
    Effect(String),
    /// A delivery: `event`, `event.action` or `*`.
    Webhook(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitService {
    Push,
    /// Clones too.
    Fetch,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EventMatch {
    /// A request that would have this effect, by any door: `event`, `event.action` or `*`.
    Effect(String),
    /// A delivery: `event`, `event.action` or `*`.
    Webhook(String),
}

impl FaultMatch {
    /// `path` is without its query, and without the `/api/v3` of a base URL.
    pub fn matches_request(&self, operation: Option<&str>, method: &str, path: &str) -> bool {
        match self {
            Self::Operation(pattern) => operation.is_some_and(|id| pattern.is_match(id)),
            Self::Route { method: wanted, path: pattern } => {
                wanted.as_ref().is_none_or(|wanted| wanted == method) && pattern.is_match(path)
            }
            _ => false,
        }
    }

    /// `field` is a root field such as `mutation.closeIssue`.
    pub fn matches_graphql(&self, field: &str) -> bool {
        matches!(self, Self::GraphQl(wanted) if wanted == field)
    }

    /// The command's first words must be those of the match, and its others come later in any order.
    pub fn matches_gh(&self, arguments: &[String]) -> bool {
        let Self::Gh(words) = self else { return false };
        let is_repo_flag = |word: &String| word == "-R" || word == "--repo";
        let is_flag_value = |at: usize| at > 0 && is_repo_flag(&arguments[at - 1]);
        let mut command = (0..arguments.len())
            .filter(|at| !arguments[*at].starts_with('-') && !is_flag_value(*at))
            .map(|at| &arguments[at]);
        let named = words.iter().take(2).take_while(|word| !word.starts_with('-')).count();
        // What follows `api` is a path, which may come after flags that have values.
        let named = if words.first().is_some_and(|word| word == "api") { 1 } else { named };
        words[..named].iter().all(|word| command.next() == Some(word))
            && words[named..].iter().all(|word| arguments.contains(word))
    }

    pub fn matches_git(&self, service: GitService) -> bool {
        matches!(self, Self::Git(wanted) if *wanted == service)
    }

    /// `event` is such as `pull_request.closed`.
    pub fn matches_effect(&self, event: &str) -> bool {
        matches!(self, Self::Effect(wanted) if covers(wanted, event))
    }

    /// `event` is such as `pull_request.closed`.
    pub fn matches_webhook(&self, event: &str) -> bool {
        matches!(self, Self::Webhook(wanted) if covers(wanted, event))
    }

    fn read(node: &Node) -> Result<Self> {
        match node.to::<OrMap<String, EventMatch>>()? {
            OrMap::Map(EventMatch::Effect(event)) => effect(&event),
            OrMap::Map(EventMatch::Webhook(event)) => webhook(&event),
            OrMap::Short(text) => Self::parse(text.trim()),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let (first, rest) =
            text.split_once(' ').map_or((text, ""), |(first, rest)| (first, rest.trim()));
        let method = first.to_uppercase();
        match (first, rest) {
            ("gh", _) => crate::step::split_words(rest).map(Self::Gh),
            ("git", "push") => Ok(Self::Git(GitService::Push)),
            ("git", "fetch" | "clone" | "pull") => Ok(Self::Git(GitService::Fetch)),
            ("effect", _) if !rest.is_empty() => effect(rest),
            ("webhook", "") => webhook("*"),
            ("webhook", _) => webhook(rest),
            (_, "") if text.starts_with('/') => route("*", text),
            (_, "") if text.starts_with("query.") || text.starts_with("mutation.") => graphql(text),
            (_, "") if text.contains('/') => operation(text),
            _ if METHODS.contains(&&*method) && !rest.is_empty() => route(&method, rest),
            _ => Err(Diagnostic::new(format!("`{text}` is nothing that a fault can match"))
                .with_hint(FORMS)),
        }
    }
}

fn covers(wanted: &str, event: &str) -> bool {
    let rest = event.strip_prefix(wanted.trim_end_matches(".*"));
    wanted == "*" || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).case_insensitive(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| Diagnostic::new(error.to_string()))
}

fn operation(id: &str) -> Result<FaultMatch> {
    let id = ghsim_spec::operation(id).and_then(|known| known.routed_as).unwrap_or(id);
    let (pattern, ids) = (glob(id)?, || ghsim_spec::operations().iter().map(|known| known.id));
    if !ids().any(|known| pattern.is_match(known)) {
        let error = Diagnostic::new(format!("GitHub has no operation `{id}`"));
        return Err(error.with_hint(nearest_or(id, ids(), FORMS)));
    }
    Ok(FaultMatch::Operation(pattern))
}

fn route(method: &str, path: &str) -> Result<FaultMatch> {
    if path.contains('?') {
        return Err(Diagnostic::new("a fault matches a path without its query")
            .with_hint("remove the `?` and what follows"));
    }
    // A path copied from GitHub's docs has `{owner}` where a pattern has `*`.
    let is_parameter =
        |part: &str| part.starts_with('{') && part.ends_with('}') && !part.contains(',');
    let parts = path
        .trim_start_matches('/')
        .split('/')
        .map(|part| if is_parameter(part) { "*" } else { part });
    let path = glob(&format!("/{}", parts.collect::<Vec<_>>().join("/")))?;
    Ok(FaultMatch::Route { method: (method != "*").then(|| method.into()), path })
}

fn graphql(field: &str) -> Result<FaultMatch> {
    let (root, opening) = if field.starts_with('q') {
        ("query", "type Query ")
    } else {
        ("mutation", "type Mutation ")
    };
    let block = ghsim_spec::GRAPHQL_SDL.lines().skip_while(|line| !line.starts_with(opening));
    let lines = block.skip(1).take_while(|line| *line != "}");
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(['(', ':']).next());
    let known: Vec<_> = names.map(|name| format!("{root}.{name}")).collect();
    if !known.iter().any(|known| known == field) {
        let error = Diagnostic::new(format!("GitHub's GraphQL schema has no root field `{field}`"));
        return Err(error.with_hint(suggestion(field, known.iter().map(String::as_str))));
    }
    Ok(FaultMatch::GraphQl(field.into()))
}

/// Some effects have no webhook, so an unknown one is refused only where it is close to a known one.
fn effect(event: &str) -> Result<FaultMatch> {
    let (name, action) = event.split_once('.').unwrap_or((event, ""));
    let is_slip = |word: &str, known: &[&str]| {
        let likely = ghsim_yaml::closest(word, known.iter().copied());
        likely.is_some_and(|likely| likely != word && likely.len().abs_diff(word.len()) <= 1)
    };
    if is_slip(name, ghsim_spec::webhook_events())
        || is_slip(action, &ghsim_spec::webhook_actions(name))
    {
        check_event(event)?;
    }
    Ok(FaultMatch::Effect(event.into()))
}

fn webhook(event: &str) -> Result<FaultMatch> {
    check_event(event).map(|()| FaultMatch::Webhook(event.into()))
}

/// Accepts `*`, a webhook event, or an event and one of its actions.
pub(crate) fn check_event(event: &str) -> Result<()> {
    let (name, action) = event.split_once('.').unwrap_or((event, "*"));
    if event == "*" {
        return Ok(());
    }
    let (events, actions) = (ghsim_spec::webhook_events(), ghsim_spec::webhook_actions(name));
    if !events.contains(&name) {
        let error = Diagnostic::new(format!("GitHub has no event `{name}`"));
        return Err(error.with_hint(suggestion(name, events.iter().copied())));
    } else if action != "*" && !actions.contains(&action) {
        let error = Diagnostic::new(format!("the event `{name}` has no action `{action}`"));
        return Err(error.with_hint(suggestion(action, actions)));
    }
    Ok(())
}

impl fmt::Display for FaultMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operation(pattern) => write!(f, "{}", pattern.glob()),
            Self::Route { method, path } => {
                write!(f, "{} {}", method.as_deref().unwrap_or("*"), path.glob())
            }
            Self::GraphQl(field) => f.write_str(field),
            Self::Gh(words) => write!(
                f,
                "gh {}",
                shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
            ),
            Self::Git(GitService::Push) => f.write_str("git push"),
            Self::Git(GitService::Fetch) => f.write_str("git fetch"),
            Self::Effect(event) => write!(f, "effect {event}"),
            Self::Webhook(event) => write!(f, "webhook {event}"),
        }
    }
}

impl Serialize for FaultMatch {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for FaultMatch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl JsonSchema for FaultMatch {
    fn schema_name() -> Cow<'static, str> {
        "FaultMatch".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OrMap::<String, EventMatch>::json_schema(generator)
    }
}
