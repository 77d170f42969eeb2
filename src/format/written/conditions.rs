//! The schemas of every form in which a `when` or a `where` may be written.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::format::Op;

pub type WhenInput = Entries<false>;
/// The list form of a `where` has `field` for `arg`, and its values may hold placeholders.
pub type WhereInput = Entries<true>;

pub struct Entries<const OF_ROW: bool>;
struct Entry<const OF_ROW: bool>;
struct Condition<const OF_ROW: bool>;
/// What a member of the short form holds.
struct Member<const OF_ROW: bool>;
struct Comparisons<const OF_ROW: bool>;
struct ComparisonName;

const MATCH_CASE: &str = "Whether letter case counts. False by default.";
const SOME: &str =
    "One item of the list meets all of this. Paths start at the item, and `$item` is the item itself.";
const EVERY: &str = "The list has items, and each meets all of this. Paths start at the item, and `$item` is the item itself.";

fn subject(of_row: bool) -> &'static str {
    if of_row { "field" } else { "arg" }
}

fn path() -> Value {
    json!({
        "description": "A name, or a path such as `patient.name`, `legs[0].from` or `tags[*]`.",
        "type": "string",
        "minLength": 1
    })
}

fn object(required: &[&str], properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn described<T: JsonSchema>(generator: &mut SchemaGenerator, description: &str) -> Schema {
    let mut schema = generator.subschema_for::<T>();
    schema.insert("description".to_owned(), description.into());
    schema
}

impl<const OF_ROW: bool> JsonSchema for Entries<OF_ROW> {
    fn schema_name() -> Cow<'static, str> {
        if OF_ROW { "WhereInput" } else { "WhenInput" }.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "An object of paths, such as `{ \"city\": \"Oslo\", \"days\": { \"lte\": 7 } }`, or a list of conditions and groups. All must hold.",
            "anyOf": [
                {
                    "type": "object",
                    "additionalProperties": generator.subschema_for::<Member<OF_ROW>>(),
                    "propertyNames": { "not": { "enum": ["", "anyOf", "allOf", "not"] } },
                    "dependentSchemas": { subject(OF_ROW): { "propertyNames": { "not": { "enum": ["op", "some", "every"] } } } }
                },
                { "type": "array", "items": generator.subschema_for::<Entry<OF_ROW>>() }
            ]
        })
    }
}

impl<const OF_ROW: bool> JsonSchema for Entry<OF_ROW> {
    fn schema_name() -> Cow<'static, str> {
        if OF_ROW { "WhereEntry" } else { "WhenEntry" }.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let name = subject(OF_ROW);
        let part = generator.subschema_for::<Self>();
        let parts = |description: &str| json!({ "description": description, "type": "array", "items": part, "minItems": 1 });
        json_schema!({
            "description": "A comparison, or a group of them.",
            "anyOf": [
                generator.subschema_for::<Condition<OF_ROW>>(),
                object(&["anyOf"], json!({ "anyOf": parts("One of these holds.") })),
                object(&["allOf"], json!({ "allOf": parts("All of these hold.") })),
                object(&["not"], json!({ "not": described::<Self>(generator, "This does not hold.") })),
                object(&[name, "some"], json!({ name: path(), "some": described::<Entries<OF_ROW>>(generator, SOME) })),
                object(&[name, "every"], json!({ name: path(), "every": described::<Entries<OF_ROW>>(generator, EVERY) }))
            ]
        })
    }
}

impl<const OF_ROW: bool> JsonSchema for Condition<OF_ROW> {
    fn schema_name() -> Cow<'static, str> {
        if OF_ROW { "FieldCondition" } else { "Condition" }.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let name = subject(OF_ROW);
        json_schema!({
            "description": "A comparison on one value.",
            "type": "object",
            "properties": {
                name: path(),
                "op": generator.subschema_for::<ComparisonName>(),
                "value": { "description": "What to compare with, for comparisons that take a value." },
                "matchCase": { "description": MATCH_CASE, "type": "boolean" }
            },
            "required": [name, "op"],
            "additionalProperties": false
        })
    }
}

impl JsonSchema for ComparisonName {
    fn schema_name() -> Cow<'static, str> {
        "ComparisonName".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let signs: Vec<&str> = Op::names().into_iter().filter_map(Op::parse).flat_map(Op::signs).collect();
        json_schema!({
            "description": "A comparison's name, or its sign.",
            "anyOf": [generator.subschema_for::<Op>(), { "enum": signs }]
        })
    }
}

impl<const OF_ROW: bool> JsonSchema for Member<OF_ROW> {
    fn schema_name() -> Cow<'static, str> {
        if OF_ROW { "FieldTest" } else { "ArgumentTest" }.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "The value that it is, or an object of comparisons.",
            "anyOf": [
                { "type": ["string", "number", "boolean", "array"] },
                generator.subschema_for::<Comparisons<OF_ROW>>()
            ]
        })
    }
}

impl<const OF_ROW: bool> JsonSchema for Comparisons<OF_ROW> {
    fn schema_name() -> Cow<'static, str> {
        if OF_ROW { "FieldComparisons" } else { "Comparisons" }.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // A placeholder is text, and may stand for a list.
        let list = if OF_ROW { json!(["array", "string"]) } else { json!("array") };
        let bound = json!({ "type": ["number", "string"] });
        let mut properties = Map::new();
        for op in Op::names().into_iter().filter_map(Op::parse) {
            let value = match op {
                _ if !op.takes_value() => json!({ "const": true }),
                Op::Eq | Op::Ne | Op::Lt | Op::Lte | Op::Gt | Op::Gte => {
                    json!({ "description": "A number, or an ISO 8601 date with or without a time.", "type": ["number", "string"] })
                }
                Op::Between => {
                    json!({ "description": "`[min, max]`, both included: numbers or ISO 8601 dates.", "type": list, "items": bound })
                }
                Op::SameItems => {
                    json!({ "description": "A list of these items, in any order.", "type": list })
                }
                Op::IsOneOf => json!({ "type": ["array", "string"] }),
                Op::Matches => {
                    json!({ "description": "A pattern to find anywhere in the text.", "type": "string" })
                }
                _ => json!({ "description": "Any value but null." }),
            };
            for name in [op.name()].into_iter().chain(op.signs()) {
                properties.insert(name.to_owned(), value.clone());
            }
        }
        for (name, schema) in [
            ("matchCase", json_schema!({ "description": MATCH_CASE, "type": "boolean" })),
            (
                "not",
                described::<Member<OF_ROW>>(
                    generator,
                    "This does not hold, which is also so when the value is missing.",
                ),
            ),
            ("some", described::<Entries<OF_ROW>>(generator, SOME)),
            ("every", described::<Entries<OF_ROW>>(generator, EVERY)),
        ] {
            properties.insert(name.to_owned(), schema.into());
        }
        json_schema!({
            "description": "Comparisons on one value. All must hold.",
            "type": "object",
            "properties": properties,
            "minProperties": 1,
            "additionalProperties": false
        })
    }
}
