//! All that the runs show about the service's data, from which each kind of rule is learned.

use super::example::{Example, by_tool};
use super::history::{Facts, follow};
use super::reach::Reach;
use super::tables::Tables;

pub struct Evidence {
    pub tables: Tables,
    pub reach: Reach,
    /// By example.
    facts: Vec<Facts>,
    nothing: Facts,
}

impl Evidence {
    pub fn of(examples: &[Example<'_>]) -> Self {
        let mut tables = Tables::discover(&by_tool(examples));
        let (facts, reach) = follow(examples, &mut tables);
        Self { tables, reach, facts, nothing: Facts::default() }
    }

    pub fn facts(&self, example: &Example<'_>) -> &Facts {
        self.facts.get(example.index).unwrap_or(&self.nothing)
    }
}
