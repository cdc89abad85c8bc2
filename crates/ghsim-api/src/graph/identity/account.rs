use ghsim_core::{
    Id,
    identity::{Account, AccountKind, GHOST},
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Result},
    node_id::NodeId,
};

struct AccountNode<'w> {
    graph: Graph<'w>,
    account: &'w Account,
    kind: AccountKind,
}

impl<'w> Graph<'w> {
    /// A `User`, `Organization` or `Bot`. A deleted account is null.
    pub(in crate::graph) fn account(self, id: Id) -> Value<'w> {
        let account = self.world().account(id);
        if account.id == GHOST {
            Value::Null
        } else {
            AccountNode { graph: self, account, kind: account.kind }.value()
        }
    }

    /// For a field of type `User`, which a bot fills too, under its REST login.
    pub(in crate::graph) fn user(self, id: Id) -> Value<'w> {
        AccountNode { graph: self, account: self.world().account(id), kind: AccountKind::User }
            .value()
    }
}

impl<'w> Node<'w> for AccountNode<'w> {
    fn type_name(&self) -> &'static str {
        self.kind.into()
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, account, kind } = *self;
        let login = if kind == AccountKind::Bot {
            account.login.trim_end_matches("[bot]")
        } else {
            &account.login
        };
        let path = || {
            if kind == AccountKind::Bot { format!("/apps/{login}") } else { format!("/{login}") }
        };
        Ok(match field.name() {
            "id" => NodeId::of_account(account).into(),
            "databaseId" => account.id.into(),
            "login" => login.into(),
            "name" => account.profile.name.as_ref().into(),
            "createdAt" | "updatedAt" => graph.time(account.created),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "avatarUrl" => {
                let size = field
                    .arg::<Option<i64>>("size")?
                    .map(|size| format!("s={size}&"))
                    .unwrap_or_default();
                format!("https://avatars.githubusercontent.com/u/{}?{size}v=4", account.id).into()
            }
            _ => field.unsupported()?,
        })
    }
}
