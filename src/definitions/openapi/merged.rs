//! The schema of an object, put together from parameters and the fields of a body.

use std::mem::take;

use indexmap::IndexMap;

use super::styles::{Keywords, state};
use crate::definitions::normalize::object;
use crate::http::keywords;
use crate::value::json::{Tree, Value};

pub(super) struct Argument<'a> {
    /// The argument must fit all of these. With no schemas, all that is known of it is whether it is required.
    pub schemas: Vec<Tree>,
    /// The first of those schemas, as the document has it.
    pub written: Value<'a>,
    pub keywords: Keywords,
    /// The content type of the argument's part in a multipart body, if the document states one.
    pub media_type: String,
    pub is_required: bool,
    is_in_query: bool,
}

#[derive(Default)]
pub(super) struct Merged<'a> {
    pub arguments: IndexMap<String, Argument<'a>>,
    /// What cannot be merged, such as the body's `anyOf`.
    pub conditions: Vec<Tree>,
    /// Whether a request may have arguments that are not listed here.
    pub is_open: bool,
    /// Whether the arguments that are added next go in the query.
    pub is_in_query: bool,
    pub keywords: Keywords,
}

impl<'a> Merged<'a> {
    /// The argument with this name, which is added if it is new.
    pub fn argument(&mut self, name: &str) -> &mut Argument<'a> {
        let argument = self.arguments.entry(name.to_owned()).or_insert_with(|| Argument {
            schemas: Vec::new(),
            written: Value::NULL,
            keywords: Vec::new(),
            media_type: String::new(),
            is_required: false,
            is_in_query: false,
        });
        argument.is_in_query |= self.is_in_query;
        argument
    }

    /// A parameter takes the place of a field of its name.
    pub fn replace(&mut self, name: &str, schema: Tree, keywords: Keywords, is_required: bool) {
        let argument = self.argument(name);
        argument.schemas = vec![schema];
        argument.keywords = keywords;
        argument.is_required = is_required;
    }

    /// Adds the keyword that lists the arguments which go in the query.
    pub fn list_query(&mut self) {
        let in_query = self.arguments.iter().filter(|(_, argument)| argument.is_in_query);
        let names: Vec<_> = in_query.map(|(name, _)| Tree::string(name)).collect();
        if !names.is_empty() {
            self.keywords.push((keywords::IN_QUERY.to_owned(), Tree::List(names)));
        }
    }

    /// `is_written` is whether the schema gets the keywords that only say how to write a request.
    pub fn take_schema(&mut self, is_written: bool) -> Tree {
        let mut properties = Vec::new();
        let mut required = Vec::new();
        for (name, argument) in &mut self.arguments {
            if argument.is_required {
                required.push(Tree::string(name));
            }
            if is_written {
                state(&mut argument.keywords, keywords::MEDIA_TYPE, &argument.media_type);
            }
            if let Some(schema) = argument.take_schema() {
                properties.push((name.clone(), schema));
            }
        }
        let mut members = Vec::new();
        let mut add = |name: &str, value: Tree| {
            if !matches!(&value, Tree::List(items) if items.is_empty()) {
                members.push((name.to_owned(), value));
            }
        };
        add("type", Tree::string("object"));
        add("properties", Tree::Object(properties));
        add("required", Tree::List(required));
        add("allOf", Tree::List(take(&mut self.conditions)));
        if self.is_open {
            add("additionalProperties", Tree::Verbatim("true".to_owned()));
        }
        members.append(&mut self.keywords);
        Tree::Object(members)
    }
}

impl Argument<'_> {
    fn take_schema(&mut self) -> Option<Tree> {
        let mut schema = match self.schemas.len() {
            0 if self.keywords.is_empty() => return None,
            0 => Tree::Object(Vec::new()),
            1 => self.schemas.pop()?,
            _ => object("allOf", Tree::List(take(&mut self.schemas))),
        };
        if let Tree::Object(members) = &mut schema {
            members.append(&mut self.keywords);
        }
        Some(schema)
    }
}
