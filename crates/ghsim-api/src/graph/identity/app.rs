use ghsim_core::Id;
use ghsim_graphql::{Record, Value};

use crate::{auth::client_id, graph::Graph, node_id::Kind};

impl<'w> Graph<'w> {
    pub(in crate::graph) fn app(self, id: Id) -> Value<'w> {
        let Ok(app) = self.world().app(id) else { return Value::Null };
        Record::new("App")
            .with("id", Kind::App.id(app.id))
            .with("databaseId", app.id)
            .with("clientId", client_id(app))
            .with("name", &app.name)
            .with("slug", &app.slug)
            .with("description", "")
            .with("url", format!("{}/apps/{}", self.site.web, app.slug))
            .with("logoUrl", format!("https://avatars.githubusercontent.com/in/{}?v=4", app.id))
            .with("createdAt", self.time(app.created))
            .with("updatedAt", self.time(app.created))
            .into()
    }
}
