use super::functions::Function;
use super::lexer::{Kind, Token, tokens};
use super::{Comparison, Expr, Scope, Value};
use crate::{Error, Result};

const MAX_LENGTH: usize = 21_000;
const MAX_DEPTH: usize = 50;
/// Parentheses add no depth to the tree, but they do use the parser's stack.
const MAX_NESTING: usize = 2 * MAX_DEPTH;

pub(super) fn check_length(source: &str) -> Result<()> {
    if source.chars().count() > MAX_LENGTH {
        return Err(Error::new(format!("Exceeded max expression length {MAX_LENGTH}")));
    }
    Ok(())
}

pub(super) fn parse(source: &str, scope: Scope) -> Result<Expr> {
    check_length(source)?;
    let mut parser = Parser { source, scope, tokens: tokens(source), next: 0, nesting: 0 };
    if parser.tokens.is_empty() {
        return Ok(Expr::Literal(Value::Null));
    }
    let expr = parser.or()?;
    if parser.next < parser.tokens.len() { Err(parser.unexpected()) } else { Ok(expr) }
}

struct Parser<'a> {
    source: &'a str,
    scope: Scope<'a>,
    tokens: Vec<Token<'a>>,
    next: usize,
    nesting: usize,
}

impl Parser<'_> {
    fn or(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.chain("||", Self::and, Expr::Or))
    }

    fn and(&mut self) -> Result<Expr> {
        self.chain("&&", Self::equality, Expr::And)
    }

    fn equality(&mut self) -> Result<Expr> {
        self.comparisons(&[("==", Comparison::Equal), ("!=", Comparison::NotEqual)], Self::ordering)
    }

    fn ordering(&mut self) -> Result<Expr> {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        self.comparisons(
            &[("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast)],
            Self::unary,
        )
    }

    fn chain(
        &mut self,
        symbol: &str,
        operand: fn(&mut Self) -> Result<Expr>,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Result<Expr> {
        let mut operands = vec![operand(self)?];
        while self.eat(symbol) {
            operands.push(operand(self)?);
        }
        if operands.len() == 1 { Ok(operands.remove(0)) } else { bounded(join(operands)) }
    }

    fn comparisons(
        &mut self,
        operators: &[(&str, Comparison)],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some((_, comparison)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            left = bounded(Expr::Compare(*comparison, Box::new([left, operand(self)?])))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        if self.eat("!") {
            return bounded(Expr::Not(Box::new(self.nested(Self::unary)?)));
        }
        let Some(token) = self.tokens.get(self.next).cloned() else {
            return Err(self.unexpected());
        };
        let operand = match &token.kind {
            Kind::Literal(value) => {
                self.next += 1;
                return Ok(Expr::Literal(value.clone()));
            }
            Kind::Name => {
                self.next += 1;
                if self.eat("(") { self.call(&token)? } else { self.context(&token)? }
            }
            _ => {
                self.require("(")?;
                let inner = self.or()?;
                self.require(")")?;
                inner
            }
        };
        self.accesses(operand)
    }

    fn accesses(&mut self, mut target: Expr) -> Result<Expr> {
        loop {
            let index = if self.eat(".") {
                if self.eat("*") { None } else { Some(self.property()?) }
            } else if self.eat("[") {
                let index = if self.eat("*") { None } else { Some(self.or()?) };
                self.require("]")?;
                index
            } else {
                return Ok(target);
            };
            target = bounded(match index {
                Some(index) => Expr::Index(Box::new([target, index])),
                None => Expr::Star(Box::new(target)),
            })?;
        }
    }

    fn property(&mut self) -> Result<Expr> {
        let Some(Token { kind: Kind::Name, text, .. }) = self.tokens.get(self.next) else {
            return Err(self.unexpected());
        };
        self.next += 1;
        Ok(Expr::Literal((*text).into()))
    }

    fn context(&self, name: &Token) -> Result<Expr> {
        if !self.scope.has_context(name.text) {
            return Err(name.error("Unrecognized named-value", self.source));
        }
        Ok(Expr::Context(name.text.to_ascii_lowercase()))
    }

    fn call(&mut self, name: &Token) -> Result<Expr> {
        let (function, arity) = Function::find(name.text, self.scope)
            .ok_or_else(|| name.error("Unrecognized function", self.source))?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.require(",")?;
            }
            arguments.push(self.or()?);
        }
        let fault = match arguments.len() {
            count if count < *arity.start() => "Too few parameters supplied",
            count if count > *arity.end() => "Too many parameters supplied",
            count if function == Function::Case && count % 2 == 0 => {
                "Even number of parameters supplied, requires an odd number of parameters"
            }
            _ => return bounded(Expr::Call(function, arguments)),
        };
        Err(name.error(fault, self.source))
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(too_deep());
        }
        self.nesting += 1;
        let expr = parse(self);
        self.nesting -= 1;
        expr
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.tokens.get(self.next).is_some_and(|token| token.text == symbol);
        self.next += usize::from(found);
        found
    }

    fn require(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Error {
        match self.tokens.get(self.next) {
            Some(token) => token.error("Unexpected symbol", self.source),
            None => self.tokens[self.next - 1].error("Unexpected end of expression", self.source),
        }
    }
}

fn bounded(expr: Expr) -> Result<Expr> {
    fn depth(expr: &Expr) -> usize {
        1 + expr.operands().iter().map(depth).max().unwrap_or(0)
    }
    if depth(&expr) > MAX_DEPTH { Err(too_deep()) } else { Ok(expr) }
}

fn too_deep() -> Error {
    Error::new(format!("Exceeded max expression depth {MAX_DEPTH}"))
}
