use std::cell::Cell;
use std::sync::LazyLock;

use ghsim_graphql::{
    Edge, Field, FieldError, Object, Options, Outcome, Prepared, Record, Rejected, Request,
    Resolved, Roots, Schema, Value, prepare,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

pub(crate) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::parse(include_str!("schema.graphql")).expect("the test schema parses")
});

pub(crate) struct Issue {
    pub(crate) number: u64,
    title: String,
}

impl<'a> Object<'a> for &'a Issue {
    fn type_name(&self) -> &'static str {
        "Issue"
    }

    fn resolve(&self, field: &Field<'_>) -> Resolved<'a> {
        Ok(match field.name() {
            "id" => format!("I_{}", self.number).into(),
            "number" => self.number.into(),
            "databaseId" => (5_000_000_000 + self.number).into(),
            "title" => (&self.title).into(),
            "state" => "OPEN".into(),
            "badState" => "open".into(),
            "badNull" => Value::Null,
            "badType" => Value::object(*self),
            "cards" => return field.empty_connection(),
            "subIssues" => return field.connection([*self; 3], Value::object),
            _ => return field.unsupported(),
        })
    }
}

#[derive(Default)]
pub(crate) struct Tracker {
    pub(crate) issues: Vec<Issue>,
    /// How many issues the `issues` connection looked at, and how many it made nodes of.
    pub(crate) walked: Cell<usize>,
    pub(crate) rendered: Cell<usize>,
    before_mutation: usize,
}

impl Roots for Tracker {
    fn query(&self, field: &Field<'_>) -> Resolved<'_> {
        #[derive(Deserialize)]
        struct Filters {
            above: Option<u64>,
        }
        match field.name() {
            "issue" => {
                let number: u64 = field.arg("number")?;
                let issue = self.issues.iter().find(|issue| issue.number == number);
                issue
                    .map(Value::object)
                    .ok_or_else(|| FieldError::new("NOT_FOUND", format!("No issue {number}.")))
            }
            "issues" => {
                let above =
                    field.arg::<Option<Filters>>("filterBy")?.and_then(|filters| filters.above);
                let issues = self.issues.iter().inspect(|_| self.walked.update(|count| count + 1));
                let page = field.page_of_edges(
                    issues.filter(|issue| Some(issue.number) > above),
                    |issue| {
                        self.rendered.update(|count| count + 1);
                        Edge::new(Value::object(issue)).with("rank", issue.number * 10)
                    },
                )?;
                Ok(page.with("issueCount", self.issues.len()).into())
            }
            "newest" => field.keyed_connection(
                self.issues.iter().rev(),
                |issue| (-7, issue.number),
                true,
                Value::object,
            ),
            "unsorted" => {
                field.keyed_connection(&self.issues, |issue| (0, issue.number), true, Value::object)
            }
            "item" | "node" => {
                field.arg::<Option<String>>("id")?;
                Ok(Record::new("PullRequest").with("id", "PR_1").with("state", "MERGED").into())
            }
            "echo" => {
                let arguments =
                    ["id", "since", "states", "filterBy"].map(|name| field.arg::<Json>(name));
                Ok(arguments.into_iter().collect::<Result<Json, _>>()?.to_string().into())
            }
            _ => field.unsupported(),
        }
    }

    fn mutate(&mut self, field: &Field<'_>) -> Resolved<'_> {
        #[derive(Deserialize)]
        struct Input {
            title: String,
        }
        self.before_mutation = self.issues.len();
        let Input { title } = field.input()?;
        self.issues.push(Issue { number: self.issues.len() as u64 + 1, title });
        Ok(Record::new("AddIssuePayload")
            .with("issue", self.issues.last().map(Value::object))
            .into())
    }

    fn end_mutation(&mut self, keep: bool) {
        if !keep {
            self.issues.truncate(self.before_mutation);
        }
    }
}

impl Tracker {
    pub(crate) fn with_issues(count: u64) -> Self {
        let issues = (1..=count).map(|number| Issue { number, title: format!("\"{number}\"") });
        Self { issues: issues.collect(), ..Self::default() }
    }

    pub(crate) fn run(
        &mut self,
        query: &str,
        variables: Json,
        options: &Options,
    ) -> (Json, Outcome) {
        let outcome =
            prepared(query, variables).expect("the query is valid").execute(self, options);
        (parse(&outcome.body), outcome)
    }

    pub(crate) fn ask(&mut self, query: &str) -> Json {
        self.run(query, Json::Null, &Options::default()).0
    }
}

pub(crate) fn prepared(query: &str, variables: Json) -> Result<Prepared, Rejected> {
    let body = json!({ "query": query, "variables": variables }).to_string();
    prepare(&SCHEMA, &Request::from_json(body.as_bytes())?)
}

pub(crate) fn rejected(query: &str, variables: Json) -> Rejected {
    prepared(query, variables).err().unwrap_or_else(|| unreachable!("{query} was accepted"))
}

pub(crate) fn ask(query: &str) -> Json {
    Tracker::with_issues(5).ask(query)
}

pub(crate) fn parse(body: &[u8]) -> Json {
    serde_json::from_slice(body).expect("the answer is JSON")
}
