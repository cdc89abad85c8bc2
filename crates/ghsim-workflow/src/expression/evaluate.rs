use std::cmp::Ordering;

use super::functions::{self, Budget, Function};
use super::{Comparison, Expr, Host, Value};
use crate::{Error, Result};

pub(super) fn evaluate(expr: &Expr, host: &dyn Host, budget: &mut Budget) -> Result<Value> {
    Ok(match expr {
        Expr::Literal(value) => value.clone(),
        Expr::Context(name) => host.context(name),
        Expr::Not(operand) => Value::Bool(!evaluate(operand, host, budget)?.is_truthy()),
        Expr::And(operands) | Expr::Or(operands) => {
            let mut value = Value::Null;
            for operand in operands {
                value = evaluate(operand, host, budget)?;
                if value.is_truthy() == matches!(expr, Expr::Or(_)) {
                    break;
                }
            }
            value
        }
        Expr::Compare(comparison, pair) => Value::Bool(compare(
            *comparison,
            &evaluate(&pair[0], host, budget)?,
            &evaluate(&pair[1], host, budget)?,
        )),
        Expr::Index(pair) => {
            let (target, index) =
                (evaluate(&pair[0], host, budget)?, evaluate(&pair[1], host, budget)?);
            if is_filter(&pair[0]) {
                Value::Array(
                    target.children().iter().filter_map(|item| look_up(item, &index)).collect(),
                )
            } else {
                look_up(&target, &index).unwrap_or_default()
            }
        }
        Expr::Star(target) => {
            let children = evaluate(target, host, budget)?.children();
            Value::Array(if is_filter(target) {
                children.iter().flat_map(Value::children).collect()
            } else {
                children.into()
            })
        }
        Expr::Call(function, arguments) => call(*function, arguments, host, budget)?,
        Expr::Concat(parts) => {
            let mut output = String::new();
            for part in parts {
                let text = evaluate(part, host, budget)?.to_string();
                budget.append(&mut output, &text)?;
            }
            output.into()
        }
    })
}

/// After a `*`, each further access applies to every item.
fn is_filter(expr: &Expr) -> bool {
    match expr {
        Expr::Star(_) => true,
        Expr::Index(pair) => is_filter(&pair[0]),
        _ => false,
    }
}

fn look_up(target: &Value, index: &Value) -> Option<Value> {
    match target {
        Value::Array(items) if index.to_number() >= 0.0 => {
            items.get(index.to_number() as usize).cloned()
        }
        Value::Object(_) if index.is_primitive() => target.get(&index.to_string()).cloned(),
        _ => None,
    }
}

fn compare(comparison: Comparison, left: &Value, right: &Value) -> bool {
    let is = |ordering| left.compare(right) == Some(ordering);
    match comparison {
        Comparison::Equal => left.loosely_equals(right),
        Comparison::NotEqual => !left.loosely_equals(right),
        Comparison::Less => is(Ordering::Less),
        Comparison::Greater => is(Ordering::Greater),
        Comparison::AtMost => is(Ordering::Less) || left.loosely_equals(right),
        Comparison::AtLeast => is(Ordering::Greater) || left.loosely_equals(right),
    }
}

/// The parser has checked the number of arguments.
fn call(
    function: Function,
    arguments: &[Expr],
    host: &dyn Host,
    budget: &mut Budget,
) -> Result<Value> {
    let mut argument = |index: usize| evaluate(&arguments[index], host, budget);
    let mut texts = || {
        (0..arguments.len())
            .map(|index| Ok(argument(index)?.to_string()))
            .collect::<Result<Vec<_>>>()
    };
    Ok(match function {
        Function::Always => Value::Bool(true),
        Function::Status(check) => Value::Bool(host.status(check, &texts()?)),
        Function::HashFiles => host.hash_files(&texts()?).map_err(Error::new)?.into(),
        Function::Contains => functions::contains(&argument(0)?, &argument(1)?),
        Function::StartsWith => {
            functions::test_text(&argument(0)?, &argument(1)?, |text, part| text.starts_with(part))
        }
        Function::EndsWith => {
            functions::test_text(&argument(0)?, &argument(1)?, |text, part| text.ends_with(part))
        }
        Function::FromJson => functions::from_json(&argument(0)?.to_string())?,
        Function::ToJson => functions::to_json(&argument(0)?, budget)?,
        Function::Join => {
            let (items, separator) =
                (argument(0)?, (arguments.len() > 1).then(|| argument(1)).transpose()?);
            functions::join(&items, separator.as_ref(), budget)?
        }
        Function::Format => {
            // Each is evaluated once, or nested calls would take exponential time.
            let mut known = vec![None; arguments.len()];
            functions::format(&argument(0)?.to_string(), budget, |index, budget| {
                let slot = known.get_mut(index + 1)?;
                Some(
                    slot.get_or_insert_with(|| evaluate(&arguments[index + 1], host, budget))
                        .clone(),
                )
            })?
        }
        Function::Case => {
            let default = arguments.len() - 1;
            for predicate in (0..default).step_by(2) {
                match argument(predicate)? {
                    Value::Bool(true) => return argument(predicate + 1),
                    Value::Bool(false) => {}
                    _ => return Err(Error::new("case predicate must evaluate to a boolean value")),
                }
            }
            argument(default)?
        }
    })
}
