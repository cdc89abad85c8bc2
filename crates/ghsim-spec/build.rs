//! Turns `contracts/routes.tsv` and the `route` lines of `exceptions.txt` into sorted tables, so
//! that routing a request parses nothing.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, path::Path};

#[derive(Default)]
struct Operation<'a> {
    method: &'a str,
    path: &'a str,
    docs_url: &'a str,
    deprecation: Option<[Option<&'a str>; 2]>,
    routed_as: Option<&'a str>,
    /// The parameters that are not one plain segment, each with its wildcard in `router.rs`.
    wildcards: BTreeMap<&'a str, &'static str>,
}

type Operations<'a> = BTreeMap<&'a str, Operation<'a>>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=contracts/routes.tsv");
    println!("cargo::rerun-if-changed=exceptions.txt");
    let routes = fs::read_to_string("contracts/routes.tsv")?;
    let exceptions = fs::read_to_string("exceptions.txt")?;
    let mut operations: Operations = routes.lines().map(read_route).collect();
    for line in exceptions.lines().filter(|line| line.starts_with("route ")) {
        correct(&mut operations, line).ok_or(format!("exceptions.txt: cannot apply `{line}`"))?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("routes.rs"), tables(&operations)?)?;
    Ok(())
}

fn read_route(line: &str) -> (&str, Operation<'_>) {
    let mut columns = line.split('\t');
    let [id, method, path, docs_url, spanning, deprecated, since, removal] =
        std::array::from_fn(|_| columns.next().unwrap_or_default());
    let dates = [since, removal].map(|date| Some(date).filter(|date| !date.is_empty()));
    let deprecation = (!deprecated.is_empty() || dates != [None; 2]).then_some(dates);
    let wildcards = spanning.split(',').map(|name| (name, "{+}")).collect();
    (id, Operation { method, path, docs_url, deprecation, routed_as: None, wildcards })
}

fn correct<'a>(operations: &mut Operations<'a>, line: &'a str) -> Option<()> {
    let words: Vec<_> = line.split_once(" # ")?.0.split_whitespace().collect();
    match words[1..] {
        [id, method, path, docs_url] => {
            operations.insert(id, Operation { method, path, docs_url, ..Operation::default() });
        }
        [id, "is", other] => {
            operations.get(other)?;
            operations.get_mut(id)?.routed_as = Some(other);
        }
        [id, parameter, fix] => {
            let wildcard = match fix {
                "spans" => "{+}",
                "optional" => "{*}",
                "prefix" => "{**}",
                _ => return None,
            };
            let operation = operations.get_mut(id)?;
            operation.path.find(&format!("{{{parameter}}}"))?;
            operation.wildcards.insert(parameter, wildcard);
        }
        _ => return None,
    }
    Some(())
}

fn tables(operations: &Operations) -> Result<String, std::fmt::Error> {
    let mut code = String::from("pub(crate) static OPERATIONS: &[Operation] = &[\n");
    let mut patterns = Vec::new();
    for (index, (id, operation)) in operations.iter().enumerate() {
        let Operation { method, path, docs_url, routed_as, .. } = operation;
        let deprecation = operation.deprecation.map_or("None".into(), |[since, removal]| {
            format!("Some(Deprecation {{ since: {since:?}, removal: {removal:?} }})")
        });
        writeln!(
            code,
            "Operation {{ id: {id:?}, method: {method:?}, path: {path:?}, \
             docs_url: {docs_url:?}, routed_as: {routed_as:?}, deprecation: {deprecation} }},"
        )?;
        if routed_as.is_none() {
            patterns.push((segments(operation), index));
        }
    }
    patterns.sort();
    code += "];\npub(crate) static PATTERNS: &[(&str, usize)] = &[\n";
    for (segments, index) in patterns {
        writeln!(code, "({:?}, {index}),", segments.join("/") + "/")?;
    }
    Ok(code + "];\n")
}

fn segments<'a>(operation: &Operation<'a>) -> Vec<&'a str> {
    let segments =
        operation.path.split('/').filter(|segment| !segment.is_empty()).map(
            |segment| match segment.strip_prefix('{') {
                Some(name) => operation.wildcards.get(name.trim_end_matches('}')).unwrap_or(&"{}"),
                None => segment,
            },
        );
    [operation.method].into_iter().chain(segments).collect()
}
