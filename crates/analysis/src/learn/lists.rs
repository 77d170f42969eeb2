//! Learns a `list`, for a table whose rows were all seen, or all those that have some value in one field.

use indexmap::{IndexMap, IndexSet};
use toolmock::value::json::Tree;

use super::evidence::Evidence;
use super::example::{Example, Examples};
use super::json::{Inspect, Members, literal, placeholder, set};
use super::names::is_digits;
use super::query::{ADDED, Page, Part, Query, part_of};
use super::reach::{changed, unknown, unlisted};
use super::rule::{
    Argument, Reason, Rule, any_of, arguments, compared, differing, one_of, together_or_apart, too_few,
    without_value,
};
use super::tables::{Shows, Table, TableUse};
use super::template::{response, sources_of};

/// A list of just so many rows may be a first page.
const PAGE_SIZES: [usize; 10] = [5, 10, 15, 20, 25, 30, 50, 100, 500, 1000];
/// A guess is tried on so many calls with each combination of arguments. The replay checks it on the rest.
const MOST_TRIED: usize = 40;

const UNEXPLAINED_ENVELOPE: &str = "something in the envelope of its list is unexplained";

/// A query that gives the rows of each of its examples.
pub struct Fit<'e> {
    query: Query,
    pages: Vec<(&'e Example<'e>, Page)>,
    pub table: usize,
    /// True when the case takes only the page that its examples asked for.
    is_pinned: bool,
}

/// The queries that fit the tool's calls.
pub fn fits<'e>(all: &Examples<'e>, evidence: &Evidence) -> Result<Vec<Fit<'e>>, Reason> {
    let (used, table) = all.first().and_then(|first| evidence.tables.use_of(first)).ok_or_else(too_few)?;
    let mut counts: IndexMap<Vec<&String>, usize> = IndexMap::new();
    let mut examples = all.to_vec();
    examples.retain(|example| {
        let count = counts.entry(example.given().map(|arg| &arg.0).collect()).or_default();
        let is_usable = example.succeeded() && evidence.facts(example).changes.is_some();
        *count += usize::from(is_usable);
        is_usable && *count <= MOST_TRIED
    });
    let mut parts = IndexMap::new();
    for argument in arguments(&examples) {
        let given = examples.iter().filter(|example| example.arg(argument.name).is_some()).count();
        let part = part_of(argument.name, &examples, table, &evidence.tables).filter(|_| given > 1);
        parts.extend(part.map(|part| (argument.name.to_owned(), part)));
    }
    // A call with an argument that nothing explains stays an exact case.
    examples.retain(|example| example.given().all(|arg| parts.contains_key(&arg.0)));

    let indexed: IndexMap<usize, &'e Example<'e>> = examples.iter().map(|it| (it.index, *it)).collect();
    let fit = |group: &Examples<'_>| {
        let group: Vec<_> = group.iter().filter_map(|it| indexed.get(&it.index).copied()).collect();
        let fit = best_fit(&group, &parts, used, table, evidence)?;
        fit.response(evidence).map(|_| fit).ok_or_else(|| UNEXPLAINED_ENVELOPE.to_owned())
    };
    let is_setting = |name: &str| matches!(parts.get(name), Some(Part::Setting(_)));
    let whole = best_fit(&examples, &parts, used, table, evidence);
    let mut found = together_or_apart(&examples, is_setting, fit).unwrap_or_default();
    // An envelope may echo `page=2` as a number, which no template can. Each page then gets a case of its own.
    let covered: IndexSet<usize> = found.iter().flat_map(|fit| &fit.pages).map(|page| page.0.index).collect();
    let Fit { query, pages, table, .. } = match whole {
        Ok(whole) => whole,
        Err(reason) if found.is_empty() => return Err(reason),
        Err(_) => return Ok(found),
    };
    let mut by_page: IndexMap<String, Vec<_>> = IndexMap::new();
    for page in pages.into_iter().filter(|page| !covered.contains(&page.0.index)) {
        let settings = page.0.given().filter(|arg| is_setting(&arg.0)).cloned().collect();
        by_page.entry(Tree::Object(settings).compact()).or_default().push(page);
    }
    let pinned =
        by_page.into_values().map(|pages| Fit { query: query.clone(), pages, table, is_pinned: true });
    found.extend(pinned.filter(|fit| fit.response(evidence).is_some()));
    if found.is_empty() { Err(UNEXPLAINED_ENVELOPE.to_owned()) } else { Ok(found) }
}

/// Tries each order and default page size. Where a filter spoils every one of them, tries again without that filter.
fn best_fit<'e>(
    examples: &Examples<'e>,
    parts: &IndexMap<String, Part>,
    used: &TableUse,
    table: &Table,
    evidence: &Evidence,
) -> Result<Fit<'e>, Reason> {
    let mut query = Query { parts: parts.clone(), ..Query::default() };
    query.parts.retain(|name, _| examples.iter().any(|example| example.arg(name).is_some()));
    let keys_of =
        |example: &Example<'_>| evidence.tables.shown(example).into_iter().map(|it| it.0).collect::<Vec<_>>();
    let shown: Vec<Vec<String>> = examples.iter().map(|example| keys_of(example)).collect();
    let has_no_limit =
        |example: &Example<'_>| query.argument("limit").is_none_or(|name| example.arg(name).is_none());
    let longest = examples.iter().zip(&shown).filter(|it| has_no_limit(it.0)).map(|it| it.1.len()).max();
    let by_field = table.field_names().flat_map(|field| [field.clone(), format!("-{field}")]);
    let sorts = [None].into_iter().chain([format!("-{ADDED}")].into_iter().chain(by_field).map(Some));

    let mut best: Option<Fit<'e>> = None;
    for sort in sorts {
        for limit in [None].into_iter().chain(longest.map(Some)) {
            (query.default_sort, query.default_limit) = (sort.clone(), limit);
            let page_of = |(example, keys): (&&'e Example<'e>, &Vec<String>)| {
                let page = query.run(example, table, evidence.facts(example).changes.as_ref()?)?;
                (page.keys == *keys).then_some((*example, page))
            };
            let pages: Vec<_> = examples.iter().zip(&shown).filter_map(page_of).collect();
            if pages.len() == examples.len() {
                return Ok(Fit { query, pages, table: used.table, is_pinned: false });
            }
            if best.as_ref().is_none_or(|best| pages.len() > best.pages.len()) {
                best = Some(Fit { query: query.clone(), pages, table: used.table, is_pinned: false });
            }
        }
    }
    let fitted: IndexSet<usize> = best.iter().flat_map(|best| &best.pages).map(|page| page.0.index).collect();
    let missed = |name: &String| {
        examples.iter().filter(|it| it.arg(name).is_some() && !fitted.contains(&it.index)).count()
    };
    let share = |name: &String| {
        missed(name) * 100 / examples.iter().filter(|it| it.arg(name).is_some()).count().max(1)
    };
    let Some(worst) = query.parts.keys().filter(|name| missed(name) > 0).max_by_key(|name| share(name))
    else {
        return Err("no filter and order give the rows that it listed".to_owned());
    };
    let rest: Vec<_> = examples.iter().copied().filter(|example| example.arg(worst).is_none()).collect();
    best_fit(&rest, parts, used, table, evidence)
}

impl<'e> Fit<'e> {
    fn examples(&self) -> Vec<&'e Example<'e>> {
        self.pages.iter().map(|page| page.0).collect()
    }

    fn response(&self, evidence: &Evidence) -> Option<Tree> {
        let sources = |(example, page): &(&Example<'_>, Page)| {
            let Shows::Rows(path) = &evidence.tables.use_of(example)?.0.shows else { return None };
            let mut sources: Members = vec![("$records".to_owned(), example.body()?.at(path)?.clone())];
            sources.extend(sources_of(example));
            set(&mut sources, "$total", literal(page.total));
            set(&mut sources, "$more", literal(page.has_more()));
            set(&mut sources, "$next", page.next.clone().unwrap_or_else(|| literal("null")));
            Some(sources)
        };
        response(&self.examples(), &self.pages.iter().map(sources).collect::<Option<Vec<_>>>()?)
    }

    /// Whether the service itself said that the page was the last, by its envelope or by leaving the page short.
    fn reaches_end(&self, page: &Page, template: &str) -> bool {
        let has_sign = ["$total", "$more", "$next"].iter().any(|name| template.contains(name));
        let longest = self.pages.iter().map(|it| it.1.keys.len()).max().unwrap_or(0);
        let is_short = match page.limit {
            Some(limit) => {
                page.keys.len() < limit && (page.keys.len() < longest || !PAGE_SIZES.contains(&longest))
            }
            None => page.keys.len() < longest || !PAGE_SIZES.contains(&longest),
        };
        !page.has_more() && (has_sign || is_short)
    }

    /// Whether the pages that `is_wanted` picks show that the table lacks none of their rows.
    fn is_complete(&self, template: &str, is_wanted: impl Fn(&Example<'_>) -> bool) -> bool {
        let pages: Vec<&Page> = self.pages.iter().filter(|it| is_wanted(it.0)).map(|it| &it.1).collect();
        let seen: IndexSet<&String> = pages.iter().flat_map(|page| &page.keys).collect();
        let has_start = pages.iter().any(|page| page.start == 0);
        let is_covered =
            |page: &&Page| has_start && self.reaches_end(page, template) && seen.len() >= page.total;
        (template.contains("$total") && pages.iter().any(|it| it.has_more())) || pages.iter().any(is_covered)
    }

    /// A list with a paging envelope has a page size, even if no run filled a page. This is the least that it may be.
    pub fn least_page_size(&self, evidence: &Evidence) -> Option<usize> {
        let body = self.response(evidence)?.get("json")?.compact();
        let unlimited = self.pages.iter().filter(|page| page.1.limit.is_none());
        let longest = unlimited.map(|page| page.1.keys.len()).max()?;
        let is_paged = ["$more", "$next"].iter().any(|name| body.contains(name));
        PAGE_SIZES.into_iter().find(|size| is_paged && *size >= longest.max(10))
    }

    pub fn shows_whole_table(&self, evidence: &Evidence) -> bool {
        let template = self.response(evidence).map(|template| template.compact()).unwrap_or_default();
        self.is_complete(&template, |example| self.query.filters(example).is_empty())
    }

    /// For a table that is not whole: the filter with most values whose rows were all seen, and those values.
    fn whole_parts(&self, template: &str) -> Option<(&String, Vec<Tree>)> {
        let examples = self.examples();
        let values_of = |argument: Argument<'_>| {
            let (name, Part::Filter(_, "is")) = self.query.parts.get_key_value(argument.name)? else {
                return None;
            };
            let is_whole = |value: &&Tree| {
                self.is_complete(template, |it| {
                    it.arg(name) == Some(*value) && self.query.filters(it).len() == 1
                })
            };
            Some((name, argument.values().filter(is_whole).cloned().collect::<Vec<_>>()))
        };
        arguments(&examples)
            .into_iter()
            .filter_map(values_of)
            .max_by_key(|it| it.1.len())
            .filter(|it| it.1.len() > 1)
    }

    /// `is_choosy` is true when the tool has refused some call, so a value that was not seen may be refused too.
    pub fn rule(&self, is_choosy: bool, evidence: &Evidence) -> Result<Rule, Reason> {
        let examples = self.examples();
        let (used, table) =
            examples.first().and_then(|first| evidence.tables.use_of(first)).ok_or_else(too_few)?;
        let respond = self.response(evidence).filter(|_| differing(&examples) > 1).ok_or_else(too_few)?;
        let mut when = Vec::new();
        let mut filters = Vec::new();
        let mut list = vec![("from".to_owned(), Tree::string(&table.name))];
        for argument in arguments(&examples) {
            match self.query.parts.get(argument.name) {
                Some(Part::Filter(field, op)) => {
                    let optional = if argument.is_required { "" } else { "?" };
                    filters.push(compared(
                        "field",
                        field,
                        op,
                        placeholder(&[argument.name, optional].concat()),
                    ));
                    when.push(filter_values(&argument, table, field, is_choosy));
                }
                Some(Part::Setting(setting)) => when.extend(self.setting_values(&argument, setting)),
                None => {}
            }
        }
        if !table.is_whole {
            let (name, values) = self.whole_parts(&respond.compact()).ok_or("no run listed all the rows")?;
            when.push(one_of("arg", name, values));
        }
        list.extend((!filters.is_empty()).then(|| ("where".to_owned(), Tree::List(filters))));
        for setting in ["sort", "order", "offset", "page", "after", "limit"] {
            let default = match setting {
                "sort" => self.query.default_sort.as_deref().map(Tree::string),
                "limit" => self.query.default_limit.map(literal),
                _ => None,
            };
            let value = match (self.query.argument(setting), default) {
                (Some(name), Some(default)) => Some(placeholder(&format!("{name} ?? {}", default.compact()))),
                (name, default) => name.map(|name| placeholder(name)).or(default),
            };
            list.extend(value.map(|value| (setting.to_owned(), value)));
        }
        let pick = used.pick.as_ref().map(|fields| fields.iter().map(|field| Tree::string(field)).collect());
        list.extend(pick.map(|fields| ("pick".to_owned(), Tree::List(fields))));
        Ok(Rule::new(format!("lists {}", table.name), &examples, when)?
            .unless([unknown(table), changed(table), unlisted(table)])
            .with("list", Tree::Object(list))
            .with("respond", respond))
    }

    /// Keeps a setting to the range that was seen, and to the company of the settings that it always had.
    fn setting_values(&self, argument: &Argument<'_>, setting: &str) -> Vec<Tree> {
        let name = argument.name;
        let highest = argument.values().filter_map(Tree::as_number).fold(1.0, f64::max);
        let descends = argument.values().any(|value| *value == Tree::string("desc"));
        let mut when = vec![match setting {
            "order" if descends && !self.is_pinned => {
                argument.must(one_of("arg", name, ["asc", "desc"].map(Tree::string).into()))
            }
            _ if self.is_pinned || (argument.values().len() == 1 && setting != "after") => {
                argument.only_seen([])
            }
            "sort" | "order" => argument.only_seen([]),
            "limit" => argument.must(compared(
                "arg",
                name,
                "between",
                Tree::List(vec![literal(1), literal(highest)]),
            )),
            _ => argument.must(without_value(name, "isNotEmpty")),
        }];
        let with_it: Vec<_> = self.pages.iter().filter(|page| page.0.arg(name).is_some()).collect();
        let partner =
            self.query.argument(if setting == "order" { "sort" } else { "limit" }).filter(|it| *it != name);
        let is_paging = setting != "sort";
        if let Some(partner) =
            partner.filter(|it| is_paging && with_it.iter().all(|page| page.0.arg(it).is_some()))
        {
            when.push(any_of(vec![without_value(name, "isMissing"), without_value(partner, "isPresent")]));
        }
        // The default page size is unknown until a call without a limit has had every row, or has been cut short.
        let shows_default = |(example, _): &(&Example<'_>, Page)| {
            example.arg(name).is_none() && self.query.filters(example).is_empty()
        };
        let can_list_all = self.pages.iter().any(|page| self.query.filters(page.0).is_empty());
        if setting == "limit"
            && can_list_all
            && self.query.default_limit.is_none()
            && !self.pages.iter().any(shows_default)
        {
            when.push(without_value(name, "isPresent"));
        }
        when
    }
}

/// A service may read `all`, `a,b` or a repeated name in its own way, so a filter takes only plain values.
fn filter_values<'e>(argument: &Argument<'e>, table: &'e Table, field: &str, is_choosy: bool) -> Tree {
    let is_flag = |value: &Tree| value.text().is_some_and(|text| text == "true" || text == "false");
    if argument.values().len() == 1 {
        return argument.only_seen([]);
    }
    if is_choosy || argument.is_choice() || argument.values().all(is_flag) {
        return argument.only_seen(
            table.rows.values().filter_map(|row| row.get(field)).filter(|it| it.text().is_some()),
        );
    }
    let are_numbers = argument.values().all(|value| value.text().is_some_and(|text| is_digits(&text)));
    let pattern = if are_numbers { r"^\d+$" } else { r"^[^\[{,*%|]+$" };
    argument.must(compared("arg", argument.name, "matches", Tree::string(pattern)))
}
