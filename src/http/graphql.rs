//! Lists the operations of a GraphQL document.
//!
//! Routing needs only the type and name of each operation, so this skips whatever is in brackets. A full parser
//! would refuse a document that a more lenient server still runs.

/// One operation of a document.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Defined<'a> {
    pub name: Option<&'a str>,
    /// False for a mutation or a subscription.
    pub is_query: bool,
}

/// Returns `None` for text that is no GraphQL document, such as the `query` of a search API.
pub fn operations_of(document: &str) -> Option<Vec<Defined<'_>>> {
    let mut tokens = Tokens(document).peekable();
    let mut operations = Vec::new();
    while let Some(&keyword) = tokens.peek() {
        match keyword {
            "{" => operations.push(Defined { name: None, is_query: true }),
            "query" | "mutation" | "subscription" => {
                tokens.next();
                let name = tokens.peek().copied().filter(|token| token.starts_with(is_name_letter));
                operations.push(Defined { name, is_query: keyword == "query" });
            }
            "fragment" => {}
            _ => return None,
        }
        skip_definition(&mut tokens)?;
    }
    (!operations.is_empty()).then_some(operations)
}

/// Skips past the brace that closes a definition. Returns `None` if no brace closes it.
fn skip_definition<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Option<()> {
    let mut depth = 0_usize;
    loop {
        match tokens.next()? {
            "{" | "(" => depth += 1,
            "}" if depth == 1 => return Some(()),
            "}" | ")" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The names and punctuation of a document. Comments, commas and strings are skipped.
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let text = self.0.trim_start_matches([' ', '\t', '\r', '\n', ',']);
            if text.starts_with('#') {
                self.0 = text.split_once(['\r', '\n'])?.1;
            } else if let Some(inside) = text.strip_prefix(r#"""""#) {
                self.0 = after_string(inside, r#"""""#, &[r#"\""""#])?;
            } else if let Some(inside) = text.strip_prefix('"') {
                self.0 = after_string(inside, "\"", &[r#"\""#, r"\\"])?;
            } else {
                let name_length = text.len() - text.trim_start_matches(is_name_letter).len();
                let (token, rest) = text.split_at(name_length.max(text.chars().next()?.len_utf8()));
                self.0 = rest;
                return Some(token);
            }
        }
    }
}

/// The text after the `closing` quotes of the string that `rest` is inside.
fn after_string<'a>(mut rest: &'a str, closing: &str, escapes: &[&str]) -> Option<&'a str> {
    loop {
        rest = rest.get(rest.find(['"', '\\'])?..)?;
        if let Some(after) = rest.strip_prefix(closing) {
            return Some(after);
        }
        rest = escapes.iter().find_map(|escape| rest.strip_prefix(escape)).or(rest.get(1..))?;
    }
}

#[cfg(test)]
mod tests {
    use super::operations_of;

    fn listed(document: &str) -> Option<Vec<(Option<&str>, bool)>> {
        Some(operations_of(document)?.iter().map(|operation| (operation.name, operation.is_query)).collect())
    }

    #[test]
    fn comments_strings_and_fragments_hide_no_operation_and_add_none() {
        let document = r#"
            # mutation Commented { a }
            fragment mutation on T { b }
            query Read($in: In = { c: "} mutation Quoted { \\" }) { d(e: """ " } \""" """) }
            ,mutation#
            Write@trace{ f }
            { g }"#;
        assert_eq!(listed(document), Some(vec![(Some("Read"), true), (Some("Write"), false), (None, true)]));
    }

    #[test]
    fn the_text_of_a_search_is_no_document() {
        for text in ["", "red shoes", "mutation testing", "query { open", "{ a } }", "fragment F on T { a }"]
        {
            assert_eq!(listed(text), None, "{text}");
        }
    }
}
