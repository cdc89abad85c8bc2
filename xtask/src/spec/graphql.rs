use anyhow::{Result, anyhow};
use apollo_compiler::{
    Node,
    ast::{Definition, Document, FieldDefinition, InputValueDefinition},
};

pub(super) fn without_descriptions(sdl: &str) -> Result<String> {
    let mut document = Document::parse(sdl, "schema.graphql").map_err(|e| anyhow!("{e}"))?;
    for definition in &mut document.definitions {
        match definition {
            Definition::ObjectTypeDefinition(object) => {
                let object = object.make_mut();
                object.description = None;
                strip_fields(&mut object.fields);
            }
            Definition::InterfaceTypeDefinition(interface) => {
                let interface = interface.make_mut();
                interface.description = None;
                strip_fields(&mut interface.fields);
            }
            Definition::InputObjectTypeDefinition(input) => {
                let input = input.make_mut();
                input.description = None;
                strip_inputs(&mut input.fields);
            }
            Definition::DirectiveDefinition(directive) => {
                let directive = directive.make_mut();
                directive.description = None;
                strip_inputs(&mut directive.arguments);
            }
            Definition::EnumTypeDefinition(enumeration) => {
                let enumeration = enumeration.make_mut();
                enumeration.description = None;
                for value in &mut enumeration.values {
                    value.make_mut().description = None;
                }
            }
            Definition::UnionTypeDefinition(union) => union.make_mut().description = None,
            Definition::ScalarTypeDefinition(scalar) => scalar.make_mut().description = None,
            _ => {}
        }
    }
    Ok(document.to_string())
}

fn strip_fields(fields: &mut [Node<FieldDefinition>]) {
    for field in fields {
        let field = field.make_mut();
        field.description = None;
        strip_inputs(&mut field.arguments);
    }
}

fn strip_inputs(inputs: &mut [Node<InputValueDefinition>]) {
    for input in inputs {
        // GitHub deprecates an argument or an input field in its description alone, so that part stays.
        let text = input.description.as_deref().unwrap_or_default();
        let notice = text.find("**Upcoming Change").map(|start| Node::new_str(&text[start..]));
        input.make_mut().description = notice;
    }
}
