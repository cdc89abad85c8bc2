//! A schema's types, each parsed when it is first asked for.
//!
//! GitHub's schema has about 1,900 types, and a query meets a dozen of them.

use std::sync::OnceLock;

use apollo_compiler::Name;
use apollo_compiler::collections::{HashMap, IndexMap};
use apollo_compiler::schema::{ExtendedType, Implementers};
use apollo_compiler::validation::Valid;

const ROOT_TYPES: [&str; 3] = ["Query", "Mutation", "Subscription"];

pub(crate) struct Definitions {
    /// The directives, the root operations and all that GraphQL itself defines.
    pub(crate) frame: apollo_compiler::Schema,
    types: IndexMap<Name, Entry>,
    whole: OnceLock<Introspectable>,
}

#[derive(Default)]
struct Entry {
    /// Known without parsing, as one question may be about every type's.
    interfaces: Box<[Name]>,
    text: &'static str,
    parsed: OnceLock<Option<ExtendedType>>,
}

/// Types in the form that apollo-compiler's introspection takes.
pub(crate) struct Introspectable {
    pub(crate) schema: Valid<apollo_compiler::Schema>,
    pub(crate) implementers: HashMap<Name, Implementers>,
}

impl Definitions {
    pub(crate) fn of(schema: apollo_compiler::Schema) -> Self {
        let types = schema.types.iter().map(|(name, ty)| (name.clone(), Entry::of(ty))).collect();
        Self { frame: schema, types, whole: OnceLock::new() }
    }

    pub(crate) fn indexed(sdl: &'static str) -> Self {
        let entries: Vec<_> = sdl.split("\n\n").filter_map(Entry::unparsed).collect();
        let roots = entries.iter().filter(|(name, _)| ROOT_TYPES.contains(&name.as_str()));
        let frame: String = roots.map(|(name, _)| format!("type {name}\n")).collect();
        let mut definitions = Self::of(parse(&frame));
        definitions.types.extend(entries);
        definitions
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.types.keys()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&ExtendedType> {
        let entry = self.types.get(name)?;
        entry.parsed.get_or_init(|| parse(entry.text).types.swap_remove(name)).as_ref()
    }

    pub(crate) fn implements(&self, name: &str, interface: &str) -> bool {
        self.types.get(name).is_some_and(|entry| entry.implements(interface))
    }

    /// The object types and interfaces that implement an interface.
    pub(crate) fn implementers(&self, interface: &str) -> impl Iterator<Item = &Name> {
        self.types.iter().filter(|(_, entry)| entry.implements(interface)).map(|(name, _)| name)
    }

    pub(crate) fn whole(&self) -> &Introspectable {
        self.whole.get_or_init(|| self.with_only(self.names().map(Name::as_str)))
    }

    /// The frame with these types, which may name others that it lacks.
    pub(crate) fn with_only<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Introspectable {
        let mut schema = self.frame.clone();
        let types = names.into_iter().filter_map(|name| self.get(name));
        schema.types.extend(types.map(|ty| (ty.name().clone(), ty.clone())));
        Introspectable {
            implementers: schema.implementers_map(),
            schema: Valid::assume_valid(schema),
        }
    }
}

impl Entry {
    fn of(ty: &ExtendedType) -> Self {
        let interfaces = match ty {
            ExtendedType::Object(ty) => Some(&ty.implements_interfaces),
            ExtendedType::Interface(ty) => Some(&ty.implements_interfaces),
            _ => None,
        };
        Self {
            interfaces: interfaces.into_iter().flatten().map(|it| it.name.clone()).collect(),
            parsed: Some(ty.clone()).into(),
            ..Self::default()
        }
    }

    /// Reads no further than `type Issue implements Node & Closable {`.
    fn unparsed(text: &'static str) -> Option<(Name, Self)> {
        let mut words = text.lines().next()?.split(' ').skip(1);
        let name = Name::new_static(words.next()?).ok()?;
        let interfaces = match words.next() {
            Some("implements") => words.filter_map(|word| Name::new_static(word).ok()).collect(),
            _ => Box::default(),
        };
        Some((name, Self { interfaces, text, ..Self::default() }))
    }

    fn implements(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|name| name == interface)
    }
}

/// What goes wrong is a field defined twice, which GitHub's published schemas have.
fn parse(sdl: &str) -> apollo_compiler::Schema {
    apollo_compiler::Schema::parse(sdl, "schema.graphql").unwrap_or_else(|failure| failure.partial)
}
