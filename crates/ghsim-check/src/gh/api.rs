//! The path and the method of a `gh api` call.

use ghsim_api::coverage;
use ghsim_spec::{Operation, operations, route};

use super::{Arguments, Reading, UNSERVED};
use crate::{
    Kind,
    text::{HOLE, Text},
};

const METHODS: [&str; 5] = ["GET", "POST", "PATCH", "PUT", "DELETE"];
/// What stands for a value in gh's own placeholders, in templates and in prose.
const PLACEHOLDERS: &str = r"\{[^{}/]*\}|%(\(\w+\))?[sd]|\.\.\.|…";
/// A hole's value, where any will do.
const ANY: &str = "0";

impl Arguments<'_> {
    fn has(&self, names: &[&str]) -> bool {
        self.flags.iter().any(|(name, _)| names.contains(&name.as_str()))
    }
}

impl Reading<'_> {
    pub(super) fn api(&mut self, arguments: &Arguments) {
        let Some(word) = arguments.positional.first() else { return };
        // Another host may be GitHub Enterprise Server, which has more paths.
        let Some(path) = Path::read(&word.text, self).filter(|_| !arguments.has(&["--hostname"]))
        else {
            return;
        };
        let named = arguments.flags.iter().rfind(|(name, _)| name == "--method");
        let named = named.and_then(|(_, value)| Some(value.as_ref()?.to_string().to_uppercase()));
        let has_body = arguments.has(&["--field", "--raw-field", "--input"]);
        let may_gain_flags = self.call.is_open || arguments.positional.len() > 1;
        let method = match &named {
            Some(method) => Some(method.as_str()).filter(|method| !method.contains(HOLE)),
            None if may_gain_flags => None,
            None => Some(if has_body { "POST" } else { "GET" }),
        };
        let methods = method.as_ref().map_or(&METHODS[..], std::slice::from_ref);
        let found: Vec<_> = methods.iter().filter_map(|method| path.operation(method)).collect();
        if let [operation] = found[..] {
            return self.operation(operation, &word.text);
        } else if !found.is_empty() || methods.iter().any(|method| path.may_exist(method)) {
            return;
        }
        let name = format!("{} {}", method.unwrap_or_default(), path.shown);
        let others: Vec<_> =
            METHODS.into_iter().filter(|it| path.operation(it).is_some()).collect();
        let fix = match (&others[..], path.nearest()) {
            (["GET", ..], _) if named.is_none() => {
                "fields make gh send POST; add `--method GET`".into()
            }
            ([_, ..], _) => format!("the path takes {}", others.join(", ")),
            ([], Some(nearest)) => format!("did you mean `{}`?", nearest.path),
            ([], None) => "see https://docs.github.com/rest".into(),
        };
        let message = format!("GitHub's REST API has no `{}`", name.trim());
        self.report(Kind::GhUnknownPath, &word.text, name.trim(), message, fix);
    }

    fn operation(&mut self, operation: &Operation, at: &Text) {
        let Operation { id, method, path, docs_url, .. } = operation;
        if let Some(deprecation) = operation.deprecation() {
            let removal = deprecation.removal.map(|day| format!(", for removal on {day}"));
            let message = format!("`{method} {path}` is deprecated{}", removal.unwrap_or_default());
            self.report(Kind::GhDeprecated, at, id, message, format!("see {docs_url}"));
        } else if self.needs_serving && !coverage::Kind::Rest.serves(id) {
            let message = format!("ghsim does not serve {id}, `{method} {path}`");
            self.report(Kind::Unsupported, at, id, message, UNSERVED.into());
        }
    }
}

struct Path {
    shown: String,
    /// The ways to read it, as segments. They differ in whether one hole is `OWNER/REPO`.
    readings: Vec<Vec<String>>,
}

impl Path {
    /// None for what is no path of GitHub's public REST API, or may not be one.
    fn read(word: &Text, reading: &Reading) -> Option<Self> {
        let mut text =
            word.replace(pattern!(r"^(https://(api|uploads)\.github\.com)?/?"), |_| String::new());
        text = text.with_holes(pattern!(PLACEHOLDERS));
        if reading.call.is_prose {
            text = text.with_holes(pattern!(r"\b[A-Z][A-Z_]+\b"));
        }
        let text = text.slice(0..text.seek(0, |letter| letter == '?' || letter == '#'));
        let (shown, pieces) = (format!("/{text}"), text.split('/'));
        let mut segments: Vec<_> = pieces.iter().map(Text::to_string).collect();
        let first = segments.first()?.as_str();
        let is_mention = reading.call.is_prose && reading.call.is_open && segments.len() == 1;
        if first.contains([HOLE, ':'])
            || ["graphql", "enterprises", "scim"].contains(&first)
            || is_mention
        {
            return None;
        } else if first == "repositories" && segments.len() > 1 {
            segments.splice(..1, ["repos".into(), ANY.into()]);
            return Some(Self { shown, readings: vec![segments] });
        }
        let mut readings = vec![segments.clone()];
        if first == "repos" && segments.get(1).is_some_and(|it| it.chars().eq([HOLE])) {
            let source = reading.call.file.source().text().get(pieces[1].origin(0)..);
            let code: String = source?.chars().take_while(|it| !"/\n".contains(*it)).collect();
            let (is_owner, is_repo) = match code.to_lowercase() {
                code if pattern!(r"(owner|org|user|login)\W*$").is_match(&code) => {
                    (true, code.contains("with"))
                }
                code => (!code.contains("repo"), true),
            };
            segments.insert(1, ANY.into());
            readings.retain(|_| is_owner);
            let comes_first = segments.get(3).is_none_or(|next| !next.contains(HOLE));
            let at = if comes_first { 0 } else { readings.len() };
            readings.splice(at..at, is_repo.then_some(segments));
        }
        Some(Self { shown, readings })
    }

    /// With each hole taken for a parameter.
    fn operation(&self, method: &str) -> Option<&'static Operation> {
        self.readings.iter().find_map(|segments| {
            Some(route(method, &format!("/{}", segments.join("/").replace(HOLE, ANY)))?.operation)
        })
    }

    /// With each hole taken for any segment, and a last one for any ending.
    fn may_exist(&self, method: &str) -> bool {
        let fits = |segments: &Vec<String>, operation: &Operation| {
            let wanted: Vec<_> = operation.path.split('/').skip(1).collect();
            let is_open = segments.last().is_some_and(|last| last.ends_with(HOLE));
            (wanted.len() == segments.len() || is_open && wanted.len() > segments.len())
                && segments.iter().zip(&wanted).all(|(segment, wanted)| agrees(segment, wanted))
        };
        let mut candidates = operations().iter().filter(|operation| operation.method == method);
        candidates.any(|operation| self.readings.iter().any(|segments| fits(segments, operation)))
    }

    /// The operation whose path differs by one slip.
    fn nearest(&self) -> Option<&'static Operation> {
        operations().iter().find(|operation| {
            let wanted: Vec<_> = operation.path.split('/').skip(1).collect();
            self.readings.iter().filter(|segments| segments.len() == wanted.len()).any(|segments| {
                let pairs = segments.iter().zip(&wanted);
                let differing: Vec<_> =
                    pairs.filter(|(ours, theirs)| !theirs.starts_with('{') && ours != *theirs).collect();
                matches!(differing[..], [(ours, theirs)] if ghsim_yaml::closest(ours, [*theirs]).is_some())
            })
        })
    }
}

fn agrees(segment: &str, wanted: &str) -> bool {
    let wants_number = wanted.ends_with("_id}") || wanted.ends_with("_number}");
    let is_word =
        segment.chars().all(|letter| letter.is_ascii_lowercase() || "-_".contains(letter));
    wanted.starts_with('{') && !(wants_number && is_word)
        || segment
            .split_once(HOLE)
            .map_or(segment == wanted, |(start, _)| wanted.starts_with(start))
}
