//! The lint `unknown-argument`, for every part of a case that names an argument. This file also checks the values in
//! a raw match against the schema.

use toolmock::error::Diagnostic;
use toolmock::format::{Entry, MockCase, Origin, ToolKind};
use toolmock::json_schema::Types;
use toolmock::matching::{Extent, strictly_equal, without};
use toolmock::mocks::ToolPlan;
use toolmock::value::json::{Kind, Value, push_segment};
use toolmock::value::path::{Path, Step};
use toolmock::value::wording::{preview, quoted, suggestion};

use super::conditions::{self, not_in_enum};
use super::places::{DeadEnd, Places};
use super::responses::each_response;
use crate::lint::finding::{Report, tool_pointer, warning};

struct Checker<'a> {
    tool: &'a ToolPlan,
    places: Places<'a>,
    /// The pointers of these findings are relative to the case or response that is being checked.
    findings: Vec<Diagnostic>,
}

pub(super) fn check(tool: &ToolPlan, report: Report<'_>) {
    let Some(schema) = tool.input_schema().filter(|_| !tool.sources.is_empty()) else {
        return;
    };
    let mut checker = Checker { tool, places: Places::new(schema), findings: Vec::new() };
    for source in &tool.sources {
        let mut report_within = |checker: &mut Checker<'_>, part: &dyn Fn() -> String| {
            for mut finding in checker.findings.drain(..) {
                finding.pointer.insert_str(0, &part());
                report(Some(&source.listing), finding);
            }
        };
        for case in &source.mock.cases {
            checker.case(case);
            report_within(&mut checker, &|| format!("{}/cases/{}", tool_pointer(source), case.position));
        }
        each_response(source, &mut |response, pointer| {
            for path in response.template.iter().flat_map(|template| template.placeholders()) {
                checker.find(path, response.body_field());
            }
            checker.findings.dedup();
            report_within(&mut checker, pointer);
        });
    }
}

impl Checker<'_> {
    fn case(&mut self, case: &MockCase) {
        self.entries(&case.when, None, "/when");
        if let Some(uses) = &case.records {
            uses.each_template(&mut |field, template| {
                template.placeholders().for_each(|path| _ = self.find(path, field))
            });
        }
        let Some(raw) = &case.raw else { return };
        if let Some(subset) = &raw.subset {
            self.exact(subset.root(), Places::ROOT, &mut "/raw/subset".to_owned());
        }
        if let Some(equals) = &raw.equals {
            let compared = without(equals.root(), &raw.ignore);
            self.exact(
                compared.as_ref().unwrap_or(equals).root(),
                Places::ROOT,
                &mut "/raw/equals".to_owned(),
            );
        }
        for (index, path) in raw.ignore.iter().enumerate() {
            self.find(path, &format!("/raw/ignore/{index}"));
        }
    }

    /// Inside `some` and `every`, `item` is the place of the list's item, at which paths then start.
    fn entries(&mut self, entries: &[Entry], item: Option<usize>, outer: &str) {
        for entry in entries {
            let pointer = |origin: &Origin, field: &str| [outer, &origin.pointer_to(field)].concat();
            match entry {
                Entry::Condition(condition) => {
                    let place = self.find_from(item, &condition.arg, &pointer(&condition.origin, "/arg"));
                    let finding =
                        place.and_then(|place| conditions::check(condition, self.places.get(place)?));
                    if let Some(mut finding) = finding {
                        finding.pointer = pointer(&condition.origin, &finding.pointer);
                        self.findings.push(finding);
                    }
                }
                Entry::Group(group) => {
                    let mut item = item;
                    if let Some(list) = group.kind.list() {
                        let at = pointer(&group.origin, "/arg");
                        item = self
                            .find_from(item, list, &at)
                            .and_then(|list| self.item_of(list, group.kind.name(), &at));
                        if item.is_none() {
                            continue;
                        }
                    }
                    self.entries(&group.parts, item, &pointer(&group.origin, ""));
                }
            }
            // In the short form, several comparisons share one argument name. An unknown name is reported once.
            self.findings.dedup();
        }
    }

    fn item_of(&mut self, list: usize, group: &str, pointer: &str) -> Option<usize> {
        let place = self.places.get(list)?;
        if !place.types.meets(Types::LIST) {
            let message = format!("{}, so \"{group}\" never holds", place.type_statement());
            self.findings.push(warning(
                "type-mismatch",
                pointer,
                message,
                "It needs a list. Compare the value itself.",
            ));
            return None;
        }
        self.places.step(list, &Step::Each).ok()
    }

    fn find_from(&mut self, item: Option<usize>, path: &Path, pointer: &str) -> Option<usize> {
        let Some(item) = item else {
            return self.find(path, pointer);
        };
        let found = match path.after_item() {
            Some(steps) => self.descend(item, steps),
            None => self.follow_from(item, path),
        };
        found.map_err(|dead_end| self.unknown(dead_end, pointer)).ok()
    }

    /// The place that `path` names. Gives `None` after reporting an unknown argument, and also for a path that the
    /// schema cannot describe, such as a header.
    fn find(&mut self, path: &Path, pointer: &str) -> Option<usize> {
        let written = path.as_str();
        let part = path.request_part().filter(|_| self.tool.kind() == ToolKind::Http);
        let part = part.map(|(part, rest)| (part, rest.strip_prefix('.')));
        let found = match part {
            None if self.is_in_route(written) => return self.follow(path).ok(),
            None => self.follow(path),
            Some(("$headers" | "$cookies", _) | (_, None)) => return None,
            Some(("$path", Some(name))) => return self.in_route(name, pointer),
            // For a name that is also in the URL's path, the schema describes that value and not the one in the query
            // or body.
            Some((_, Some(name))) if self.is_in_route(name) => return None,
            // A request may hold more than the tool's arguments, such as an API key. So only a likely typo is
            // reported.
            Some((_, Some(rest))) => match self.follow(&Path::parse(rest)) {
                Err(dead_end) if !dead_end.is_typo => return None,
                found => found,
            },
        };
        found.map_err(|dead_end| self.unknown(dead_end, pointer)).ok()
    }

    fn follow(&mut self, path: &Path) -> Result<usize, DeadEnd> {
        self.follow_from(Places::ROOT, path)
    }

    fn descend(&mut self, from: usize, steps: &[Step]) -> Result<usize, DeadEnd> {
        steps.iter().try_fold(from, |place, step| self.places.step(place, step))
    }

    /// As in matching, the whole text may also be one key.
    fn follow_from(&mut self, from: usize, path: &Path) -> Result<usize, DeadEnd> {
        let whole = self.places.step(from, &Step::Key(path.as_str().into()));
        if path.steps().is_empty() {
            return whole;
        }
        self.descend(from, path.steps()).or_else(|dead_end| whole.map_err(|_| dead_end))
    }

    fn is_in_route(&self, name: &str) -> bool {
        self.tool.route.as_ref().is_some_and(|route| route.parameters().contains(&name))
    }

    fn in_route(&mut self, name: &str, pointer: &str) -> Option<usize> {
        let names = self.tool.route.as_ref()?.parameters();
        if !names.contains(&name) {
            let help =
                if names.is_empty() { "It has none at all.".to_owned() } else { suggestion(name, &names) };
            let message = format!("the tool's path has no parameter {}", quoted(name));
            self.findings.push(warning("unknown-argument", pointer, message, &help));
            return None;
        }
        self.places.step(Places::ROOT, &Step::Key(name.into())).ok()
    }

    fn unknown(&mut self, dead_end: DeadEnd, pointer: &str) {
        self.findings.push(warning("unknown-argument", pointer, dead_end.cause, &dead_end.help));
    }

    /// A raw match converts no types, so each of its values must have the type that the schema gives.
    fn exact(&mut self, value: Value<'_>, at: usize, pointer: &mut String) {
        // Models in strict mode send null for any option.
        let Some(place) = self.places.get(at).filter(|_| value.kind() != Kind::Null) else { return };
        if at != Places::ROOT && !place.types.meets(Types::of(value)) {
            let message = format!("{}, so it is never exactly {}", place.type_statement(), preview(value));
            let help = "A raw match converts nothing. Write a value of that type.";
            return self.findings.push(warning("type-mismatch", pointer, message, help));
        }
        if let Some(choices) = place.choices.as_ref().filter(|_| !value.is_container())
            && !choices.iter().any(|&choice| strictly_equal(choice, value, Extent::Whole))
        {
            return self.findings.push(not_in_enum(place, value, pointer));
        }
        let items = value
            .items()
            .enumerate()
            .map(|(index, item)| (Step::Index(index), index.to_string().into(), item));
        let members = value.members().map(|(key, member)| (Step::Key((*key).into()), key, member));
        for (step, segment, inner) in items.chain(members) {
            let outer = pointer.len();
            push_segment(pointer, &segment);
            match self.places.step(at, &step) {
                Ok(place) => self.exact(inner, place, pointer),
                Err(_) if at == Places::ROOT && self.is_in_route(&segment) => {}
                Err(dead_end) => self.unknown(dead_end, pointer),
            }
            pointer.truncate(outer);
        }
    }
}
