//! GraphQL documents against GitHub's schema.

mod behind;
mod sent;
mod shape;

use std::{collections::HashSet, path::PathBuf};

use ghsim_graphql::{Deprecation, Location, Problem, Schema};
use ghsim_yaml::{FilePath, Place, Result};

pub(crate) use self::shape::{is_schema, looks_like_document};
use self::{
    sent::Sent,
    shape::{Filled, STAND_IN},
};
use crate::{
    Finding, Kind,
    extract::{Document, Nature},
    text::{HOLE, Text},
};

pub(crate) struct Checker {
    built_in: Schema,
    other: Option<(Place, Schema)>,
    sent: Option<Sent>,
}

impl Checker {
    pub(crate) fn new(schema: Option<&FilePath>, calls: &[PathBuf]) -> Result<Self> {
        let other = schema.map(|file| {
            let place = Place::file(&file.path);
            let schema = Schema::parse(&file.read_text()?).map_err(|error| {
                let hint =
                    "give GitHub's schema.graphql, as in the package @octokit/graphql-schema";
                place.error(format!("this is no GraphQL schema: {error}")).with_hint(hint)
            })?;
            Ok((place, schema))
        });
        Ok(Self {
            built_in: Schema::compacted(ghsim_spec::GRAPHQL_SDL),
            other: other.transpose()?,
            sent: (!calls.is_empty()).then(|| Sent::read(calls)).transpose()?,
        })
    }

    pub(crate) fn check(&self, documents: &[Document]) -> Vec<Finding> {
        let built_in = &self.built_in;
        let mut fragments = HashSet::new();
        for text in documents.iter().map(|document| document.text.to_string()) {
            let defined = pattern!(r"\bfragment\s+(\w+)\s+on\b").captures_iter(&text);
            fragments.extend(defined.map(|found| found[1].to_owned()));
        }
        let mut findings = Vec::new();
        for document in documents {
            let Some(filled) = Filled::of(&document.text) else {
                findings.push(not_checked(document, "this document is assembled at run time"));
                continue;
            };
            let reading = Reading { document, filled, fragments: &fragments };
            let schema = self.other.as_ref().map_or(built_in, |(_, schema)| schema);
            let own = reading.against(schema);
            let is_valid = own.iter().all(|finding| finding.kind == Kind::GraphqlDeprecated);
            if is_valid && self.other.is_some() {
                findings.extend(reading.against(built_in).into_iter().filter_map(behind::gap));
            }
            if let Some(sent) = self.sent.as_ref().filter(|_| is_valid) {
                findings.extend(sent.missing_from(document));
            }
            findings.extend(own);
        }
        findings.extend(self.other.iter().map(|(file, other)| behind::note(built_in, other, file)));
        findings
    }
}

fn not_checked(document: &Document, message: &str) -> Finding {
    let start = document.text.seek(0, |letter| !letter.is_whitespace());
    let place = document.text.place_of_word(&document.file, start);
    let name = shape::name_of(&document.text.to_string());
    let fix = "write it whole and pass what varies as variables, or send it in a scenario";
    Finding::new(Kind::NotChecked, place, &name, message, fix)
}

struct Reading<'a> {
    document: &'a Document,
    filled: Filled,
    /// All that the project defines, since a client may join them to any operation.
    fragments: &'a HashSet<String>,
}

impl Reading<'_> {
    fn against(&self, schema: &Schema) -> Vec<Finding> {
        let (document, spelled) = (self.document, self.filled.text.to_string());
        let report = ghsim_graphql::check(schema, &spelled);
        let is_malformed = report.problems.iter().any(|problem| problem.code().is_none());
        let is_whole = match document.nature {
            Nature::File => true,
            Nature::Sent => !document.text.has_hole(),
            Nature::Guessed => !document.text.has_hole() && shape::is_balanced(&spelled),
            Nature::Sketch => false,
        };
        if is_malformed && !is_whole {
            return vec![not_checked(
                document,
                "this is a part of a document, or a template of one",
            )];
        } else if report.problems.iter().any(|problem| self.is_for_another_api(problem)) {
            let mut finding = not_checked(document, "this document seems to be for another API");
            finding.fix = "if it is, list the file under `check.ignore` in ghsim.yaml".into();
            return vec![finding];
        }
        let borrows = self.filled.has_more || report.problems.iter().any(|it| self.is_borrowed(it));
        let real = report.problems.iter().filter(|problem| !self.is_excused(problem, borrows));
        let deprecations = report.deprecations.iter().map(|it| self.deprecation(it));
        real.map(|problem| self.fault(problem)).chain(deprecations).collect()
    }

    /// GitHub has nothing like its top field, and the file never speaks of GitHub.
    fn is_for_another_api(&self, problem: &Problem) -> bool {
        self.document.nature == Nature::Guessed
            && problem.code() == Some("undefinedField")
            && ["Query", "Mutation"].contains(&detail(problem, "typeName"))
            && problem.hint.is_none()
            && !pattern!(r"(?i)github|octokit|\bgh\b").is_match(self.document.file.source().text())
    }

    fn is_borrowed(&self, problem: &Problem) -> bool {
        problem.message.ends_with("was used, but not defined")
            && (self.filled.has_more || self.fragments.contains(detail(problem, "fragmentName")))
    }

    /// Whether the problem may only come of what is not known here.
    fn is_excused(&self, problem: &Problem, borrows: bool) -> bool {
        let Document { nature, text, .. } = self.document;
        let is_sketch = *nature == Nature::Sketch;
        match problem.code().unwrap_or_default() {
            _ if problem.message.contains(STAND_IN) || problem.message.contains(HOLE) => true,
            "useAndDefineFragment" if problem.message.ends_with("not used") => {
                *nature == Nature::File || borrows || shape::operations(text).is_empty()
            }
            "useAndDefineFragment" => self.is_borrowed(problem),
            "variableNotUsed" => borrows || self.filled.has_stand_in,
            "variableNotDefined" => is_sketch,
            "argumentLiteralsIncompatible" => {
                is_sketch
                    && pattern!(r"value \([A-Z_]+\)\. Expected type '(Int|ID|String)")
                        .is_match(&problem.message)
            }
            _ => false,
        }
    }

    fn place(&self, location: Option<Location>, name: &str) -> Place {
        let text: &Text = &self.filled.text;
        let start = location.map_or(0, |at| text.index_of(at.line, at.column));
        // A bad value is reported at its field, which may be lines above it.
        let named = (start..text.len()).find(|at| text.has_at(*at, &format!("{name}:")));
        text.place_of_word(&self.document.file, named.filter(|_| !name.is_empty()).unwrap_or(start))
    }

    fn fault(&self, problem: &Problem) -> Finding {
        let joined =
            |owner, member| format!("{}.{}", detail(problem, owner), detail(problem, member));
        let (kind, name, cure) = match problem.code().unwrap_or("syntax") {
            "undefinedField" => (
                Kind::GraphqlUnknownField,
                joined("typeName", "fieldName"),
                "remove it; if GitHub added it lately, check with `--schema`",
            ),
            "argumentNotAccepted" => (
                Kind::GraphqlUnknownArgument,
                joined("name", "argumentName"),
                "remove it; if GitHub added it lately, check with `--schema`",
            ),
            "argumentLiteralsIncompatible" => (
                Kind::GraphqlBadValue,
                detail(problem, "argumentName").to_owned(),
                "give a value of that type",
            ),
            code if code.starts_with("variable") || code == "defaultValueInvalidType" => (
                Kind::GraphqlBadVariable,
                format!("${}", detail(problem, "variableName")),
                "declare just the variables that it uses, each with its argument's type",
            ),
            code => (Kind::GraphqlInvalid, code.to_owned(), "mend the document"),
        };
        let argument = if kind == Kind::GraphqlBadValue { name.as_str() } else { "" };
        let place = self.place(problem.locations.first().copied(), argument);
        Finding::new(kind, place, &name, &problem.message, problem.hint.as_deref().unwrap_or(cure))
    }

    fn deprecation(&self, deprecation: &Deprecation) -> Finding {
        let Deprecation { name, reason, removal, location } = deprecation;
        let removal = removal.as_ref().map(|day| format!(", for removal on {day}"));
        let message = format!("`{name}` is deprecated{}", removal.unwrap_or_default());
        let fix = format!("replace it. GitHub says: {reason}");
        Finding::new(Kind::GraphqlDeprecated, self.place(*location, ""), name, message, fix)
    }
}

fn detail<'a>(problem: &'a Problem, key: &str) -> &'a str {
    problem.extensions.get(key).and_then(|value| value.as_str()).unwrap_or_default()
}
