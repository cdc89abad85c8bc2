//! jq programs, as `gh --jq` taught them.

use ghsim_yaml::Located;
use jaq_core::{
    Compiler, Ctx, Filter, Vars,
    data::JustLut,
    load::{self, Arena, File, Loader},
};
use jaq_json::Val;
use serde::Deserialize;
use serde_json::Value;

/// Ends a program such as `repeat(1)`.
const MAX_RESULTS: usize = 100_000;

pub(crate) fn check(program: &Located<String>) -> ghsim_yaml::Result<()> {
    let refuse = |why| program.error(format!("this is not a jq program: {why}"));
    compile(program).map(drop).map_err(refuse)
}

/// Every value that the program yields.
pub(crate) fn run(program: &str, input: &Value) -> Result<Vec<Value>, String> {
    let filter = compile(program)?;
    let input = Val::deserialize(input).map_err(|error| error.to_string())?;
    let context = Ctx::<JustLut<Val>>::new(&filter.lut, Vars::new([]));
    let results =
        filter.id.run((context, input)).take(MAX_RESULTS + 1).map(|result| match result {
            Ok(value) => serde_json::from_str(&value.to_string())
                .map_err(|_| format!("it gave {value}, which is not JSON")),
            Err(exception) => Err(match exception.get_err() {
                Ok(error) => error.to_string(),
                Err(_) => "it halted".to_owned(),
            }),
        });
    let results: Vec<_> = results.collect::<Result<_, _>>()?;
    if results.len() > MAX_RESULTS {
        return Err(format!("it gave more than {MAX_RESULTS} results"));
    }
    Ok(results)
}

fn compile(program: &str) -> Result<Filter<JustLut<Val>>, String> {
    let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let arena = Arena::default();
    let modules = Loader::new(definitions)
        .load(&arena, File { code: program, path: () })
        .map_err(|errors| errors.iter().find_map(|(_, error)| syntax_error(error)))
        .map_err(Option::unwrap_or_default)?;
    Compiler::default().with_funs(functions).compile(modules).map_err(|errors| {
        let mut undefined = errors.iter().flat_map(|(_, errors)| errors);
        let first = undefined.next();
        first
            .map(|(name, what)| format!("there is no {} `{name}`", what.as_str()))
            .unwrap_or_default()
    })
}

fn syntax_error(error: &load::Error<&str>) -> Option<String> {
    let (expected, found) = match error {
        load::Error::Io(_) => return Some("modules cannot be imported".to_owned()),
        load::Error::Lex(errors) => errors.first().map(|(what, at)| (what.as_str(), *at))?,
        load::Error::Parse(errors) => errors.first().map(|(what, at)| (what.as_str(), *at))?,
    };
    Some(match found {
        "" => format!("expected {expected} at the end"),
        _ => format!("expected {expected} at `{found}`"),
    })
}
