use ghsim_core::{
    Id,
    personal::{Gist, GistFile},
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    node_id::Kind,
    site::{GISTS, escaped},
    views::MAX_GIST_TEXT,
};

struct GistNode<'w> {
    graph: Graph<'w>,
    gist: &'w Gist,
}

impl<'w> Graph<'w> {
    pub(super) fn gist(self, gist: &'w Gist) -> Value<'w> {
        GistNode { graph: self, gist }.value()
    }

    /// `User.gist`.
    pub(in crate::graph) fn gist_of(self, owner: Id, field: &Field) -> Result<Value<'w>> {
        let gist = self.world().gist_named(&field.arg::<String>("name")?).ok();
        Ok(gist.filter(|gist| gist.owner == owner).map(|gist| self.gist(gist)).into())
    }

    /// `User.gists`.
    pub(in crate::graph) fn gists_of(self, owner: Id, field: &Field) -> Result<Value<'w>> {
        let (privacy, order) = (field.arg::<Option<String>>("privacy")?, Order::of(field)?);
        let mut gists: Vec<_> = self.tx.gists_of(owner).collect();
        gists.retain(|gist| match privacy.as_deref() {
            Some("ALL") => true,
            Some("SECRET") => !gist.public,
            _ => gist.public,
        });
        if matches!(&*order.field, "UPDATED_AT" | "PUSHED_AT") {
            gists.sort_by_key(|gist| gist.updated);
        }
        Ok(field.connection(order.directed(gists), |gist| self.gist(gist))?)
    }
}

impl<'w> Node<'w> for GistNode<'w> {
    fn type_name(&self) -> &'static str {
        "Gist"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, gist } = *self;
        let path = || format!("/{}/{}", graph.world().account(gist.owner).login, gist.name);
        Ok(match field.name() {
            "id" => Kind::Gist.name_in(gist.owner, &gist.name).into(),
            "name" => gist.name.as_str().into(),
            "description" => gist.description.as_str().into(),
            "isPublic" => gist.public.into(),
            "owner" => graph.account(gist.owner),
            "createdAt" => graph.time(gist.created),
            "updatedAt" | "pushedAt" => graph.time(gist.updated),
            "resourcePath" => path().into(),
            "url" => format!("{GISTS}{}", path()).into(),
            "files" => {
                let limit = field.arg::<Option<usize>>("limit")?.unwrap_or(usize::MAX);
                Value::list(gist.files().take(limit).map(Node::value))
            }
            // No gist can be forked, starred or commented on.
            "isFork" | "viewerHasStarred" => false.into(),
            "stargazerCount" => 0.into(),
            "comments" | "forks" | "stargazers" => field.empty_connection()?,
            _ => field.unsupported()?,
        })
    }
}

impl<'w> Node<'w> for GistFile<'w> {
    fn type_name(&self) -> &'static str {
        "GistFile"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        Ok(match field.name() {
            "name" => self.name.clone().into(),
            "encodedName" => escaped(&self.name).to_string().into(),
            "encoding" => "UTF-8".into(),
            "extension" => {
                self.name.rfind('.').map_or("", |dot| &self.name[dot..]).to_owned().into()
            }
            "size" => self.text.len().into(),
            "isTruncated" => (self.text.len() > MAX_GIST_TEXT).into(),
            "text" => {
                let most = field.arg::<Option<usize>>("truncate")?.unwrap_or(MAX_GIST_TEXT);
                self.text[..self.text.floor_char_boundary(most.min(MAX_GIST_TEXT))]
                    .to_owned()
                    .into()
            }
            _ => field.unsupported()?,
        })
    }
}
