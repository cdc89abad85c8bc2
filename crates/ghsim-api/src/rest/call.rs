//! What a handler is given.

use std::{cell::RefCell, collections::HashSet, str::FromStr};

use ghsim_core::{Error, Result, Time, Tx, identity::Account, repos::Repo};
use ghsim_spec::{ApiVersion, Route};
use http::StatusCode;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;

use super::Reply;
use crate::{
    Request, Site,
    api::Visit,
    exchange::json_response,
    json::{Formats, Json, Scene},
};

/// A valid request for one operation.
///
/// It keeps account of what the handler reads. A documented parameter that was sent and never read
/// makes the call `unsupported`, so none is ignored by mistake.
pub(super) struct Call<'r> {
    pub tx: Tx,
    pub request: &'r Request,
    pub site: &'r Site,
    /// As it stands after [`Site::api`].
    pub path: &'r str,
    pub route: Route,
    pub version: ApiVersion,
    pub query: Vec<(String, String)>,
    pub body: Value,
    query_read: RefCell<Vec<&'static str>>,
    /// `None` until the body is read.
    body_skipped: RefCell<Option<Vec<String>>>,
}

impl<'r> Call<'r> {
    pub(super) fn new(tx: Tx, route: Route, version: ApiVersion, visit: &Visit<'r>) -> Self {
        let Visit { request, site, path, .. } = *visit;
        let query = request.query_pairs();
        let (query_read, body_skipped) = Default::default();
        Self {
            tx,
            request,
            site,
            path,
            route,
            version,
            query,
            body: Value::Null,
            query_read,
            body_skipped,
        }
    }

    /// A parameter of the path.
    pub(super) fn param(&self, name: &str) -> &str {
        self.route.params.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value)
    }

    /// A number, id or SHA in the path. What cannot be one names nothing.
    pub(super) fn parsed<T: FromStr>(&self, name: &str) -> Result<T> {
        self.param(name).parse().map_err(|_| Error::not_found())
    }

    /// The repository of the path, if the caller may see it.
    pub(super) fn repo(&self) -> Result<&Repo> {
        let [owner, name] = [["owner", "template_owner"], ["repo", "template_repo"]]
            .map(|names| names.map(|name| self.param(name)).concat());
        let repo = self.tx.world.repo_named(&format!("{owner}/{name}"));
        repo.filter(|repo| self.tx.can_see(repo)).ok_or_else(Error::not_found)
    }

    /// The organization of the path.
    pub(super) fn org(&self) -> Result<&Account> {
        self.tx.world.org_named(self.param("org")).ok_or_else(Error::not_found)
    }

    /// The account of the path's `username`, which may be an organization or a bot too.
    pub(super) fn user(&self) -> Result<&Account> {
        self.tx.world.account_named(self.param("username")).ok_or_else(Error::not_found)
    }

    /// A parameter of the query. Of several with one name the last counts, and an empty one does not.
    pub(super) fn query(&self, name: &'static str) -> Option<&str> {
        self.query_read.borrow_mut().push(name);
        self.query
            .iter()
            .rfind(|(known, _)| known == name)
            .map(|(_, value)| &**value)
            .filter(|value| !value.is_empty())
    }

    pub(super) fn query_time(&self, name: &'static str) -> Result<Option<Time>> {
        let invalid = || {
            Error::invalid(format!(
                "The {name} parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ"
            ))
        };
        self.query(name).map(|text| self.time(text).ok_or_else(invalid)).transpose()
    }

    /// A time or a date that the client sent.
    pub(super) fn time(&self, text: &str) -> Option<Time> {
        let in_utc = || jiff::tz::Offset::UTC.to_timestamp(text.parse().ok()?).ok();
        text.parse().ok().or_else(in_utc).map(|time| self.tx.world.clock.read(time))
    }

    /// The body. `T` must not use `#[serde(flatten)]`, which hides the keys that it skips.
    pub(super) fn body<T: DeserializeOwned>(&self) -> Result<T> {
        let nothing = Value::Object(Default::default());
        let body = if self.body.is_null() { &nothing } else { &self.body };
        let mut skipped = Vec::new();
        let read = serde_ignored::deserialize(body, |path| skipped.push(key_path(&path)));
        self.body_skipped.replace(Some(skipped));
        read.map_err(|error| Error::invalid(format!("Invalid request.\n\n{error}")))
    }

    /// Whether `Accept` names this one of GitHub's media types, such as `diff` or `raw`.
    pub(super) fn accepts(&self, format: &str) -> bool {
        let types = self.request.header("accept").unwrap_or_default().split(',');
        let mut formats = types
            .filter_map(|kind| kind.trim().strip_prefix("application/vnd.github"))
            .flat_map(|rest| rest.split(['.', '+', ';']));
        formats.any(|known| known == format)
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        let asked = [("text", Formats::Text), ("html", Formats::Html), ("full", Formats::Full)];
        let formats =
            asked.into_iter().find(|(name, _)| self.accepts(name)).map(|(_, formats)| formats);
        let (world, viewer) = (&self.tx.world, Some(&self.tx));
        Scene {
            world,
            site: self.site,
            version: self.version,
            viewer,
            formats: formats.unwrap_or_default(),
        }
    }

    pub(super) fn reply<'w>(
        &'w self,
        status: StatusCode,
        view: impl FnOnce(&mut Json<'w>),
    ) -> Reply {
        Ok(json_response(status, self.scene().object(view)))
    }

    pub(super) fn ok<'w>(&'w self, view: impl FnOnce(&mut Json<'w>)) -> Reply {
        self.reply(StatusCode::OK, view)
    }

    pub(super) fn created<'w>(&'w self, view: impl FnOnce(&mut Json<'w>)) -> Reply {
        self.reply(StatusCode::CREATED, view)
    }

    pub(super) fn check_all_read(&self) -> Result<()> {
        let operation = self.route.operation;
        let mut unread = self.unread_body_keys();
        if !self.query.is_empty() {
            let documented =
                operation.query_parameters().into_iter().map(|parameter| parameter.name);
            let is_sent = |name: &&str| {
                self.query.iter().any(|(sent, value)| sent == name && !value.is_empty())
            };
            unread.extend(
                documented
                    .filter(is_sent)
                    .filter(|name| !self.query_read.borrow().contains(name))
                    .map(String::from),
            );
        }
        if unread.is_empty() {
            Ok(())
        } else {
            Err(Error::unsupported(format_args!("{} with `{}`", operation.id, unread.join("`, `"))))
        }
    }

    fn unread_body_keys(&self) -> Vec<String> {
        let all =
            || self.body.as_object().into_iter().flat_map(|body| body.keys().cloned()).collect();
        let mut skipped = self.body_skipped.take().unwrap_or_else(all);
        // A null asks for nothing, and GitHub itself skips what its schema lacks.
        skipped.retain(|key| !self.body.get(key).is_some_and(Value::is_null));
        if !skipped.is_empty() {
            let unknown = self.route.operation.unknown_keys(&self.body);
            let unknown: HashSet<_> = unknown.into_iter().map(|key| key.path).collect();
            skipped.retain(|key| !unknown.contains(key));
        }
        skipped
    }
}

/// For `#[serde(default, deserialize_with = "nullable")]`: tells a null from a missing key.
pub(crate) fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    value: D,
) -> std::result::Result<Option<Option<T>>, D::Error> {
    Option::deserialize(value).map(Some)
}

fn key_path(path: &serde_ignored::Path<'_>) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", key_path(parent)),
        Path::Map { parent, key } => {
            format!("{}.{key}", key_path(parent)).trim_start_matches('.').into()
        }
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => key_path(parent),
    }
}
