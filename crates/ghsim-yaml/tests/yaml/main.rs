#![cfg(test)]

mod composing;
mod reading;
mod typing;

use ghsim_yaml::Node;

fn node(text: &str) -> Node {
    Node::parse("test.yaml", text).unwrap()
}
