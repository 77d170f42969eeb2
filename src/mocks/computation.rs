//! A call that a function answers. JavaScript runs the function, and its writes wait here until it returns.

use super::answer::{Answer, Place, answers_in_order};
use super::call::{Call, Decided, Effects};
use super::decision::FilledParts;
use super::records::{Staged, Taken, Write};
use super::{Decision, Mocks};
use crate::error::Error;
use crate::format::MockResponse;
use crate::matching::Arguments;
use crate::value::json::{Json, Shared};

pub struct Computation {
    /// Stands for the function, which only JavaScript has.
    pub function: u32,
    /// The row of the case's `find`.
    pub record: Option<Shared>,
    pub staged: Staged,
    /// The mocks were reset while it ran.
    pub is_void: bool,
    /// With a response when an earlier case has answered, and the function runs only for its writes.
    decision: Decision,
    place: Place,
    /// Which of its case's responses it is.
    response: usize,
    arguments: String,
    request_parts: Vec<(&'static str, Json)>,
}

/// What comes of a function's return.
pub enum Finished {
    Done(Box<Decision>),
    /// Nothing was written, and this function must run next.
    Again(Box<Computation>),
}

impl Computation {
    pub(super) fn new(
        call: Call<'_, '_>,
        answer: Answer<'_>,
        function: u32,
        taken: &Taken<'_>,
        writes: Vec<Write>,
        decision: Decision,
    ) -> Self {
        let (records, mut staged) = (&call.progress.records, Staged::default());
        let record = taken.found.and_then(|(table, slot)| staged.get(records, table, &slot.key));
        writes.into_iter().for_each(|write| staged.add(records, write));
        Self {
            function,
            record,
            staged,
            is_void: false,
            decision: Decision { computed: true, ..decision },
            place: answer.place(),
            response: if let Answer::Case { response, .. } = answer { response } else { 0 },
            arguments: call.arguments.text().to_owned(),
            request_parts: call.arguments.request_parts().to_vec(),
        }
    }

    /// The decision and effects of `returned`. Gives too the use that was counted for a case that no longer answers.
    fn conclude(
        &self,
        call: Call<'_, '_>,
        returned: &MockResponse,
    ) -> Result<(Decision, Effects, Place), Error> {
        let mut decision = self.decision.clone();
        decision.response.get_or_insert_with(|| call.reply(returned, FilledParts::as_written(returned)));
        let own = call.tool.and_then(|tool| Answer::at(tool, self.place, self.response));
        let Some(own) = own.filter(|_| !self.is_void && (returned.applied || !returned.is_failure())) else {
            return Ok((decision, Effects::default(), None));
        };
        if self.staged.writes.is_empty() {
            let next = returned.applied.then(|| call.next_behind(own, false)).flatten();
            let Some(next) = next else { return Ok((decision, Effects::default(), None)) };
            let Decided { decision, effects, .. } = call.carry_out(next, decision)?;
            return Ok((decision, effects, None));
        }
        let answer = answer_now(call, own)?;
        let is_own = answer.place() == self.place;
        if is_own && !self.staged.is_stale(&call.progress.records) {
            call.judge_writes(own, &self.staged.writes, &mut decision)?;
            return Ok((
                decision,
                Effects { writes: self.staged.writes.clone(), ..Effects::default() },
                None,
            ));
        }
        // Another call has changed what this one counted on, so it starts again as if it had come second.
        let restarted = match self.decision.response {
            Some(_) => self.decision.clone(),
            None => answer.decision(call.plan, call.name, call.arguments),
        };
        let Decided { decision, effects, .. } = call.carry_out(answer, restarted)?;
        Ok((decision, effects, self.place))
    }
}

/// What takes the call with the records as they are now. `own` has been counted, so only its look-up is tried.
fn answer_now<'p>(call: Call<'p, '_>, own: Answer<'p>) -> Result<Answer<'p>, Error> {
    let all = answers_in_order(call.tool, call.progress);
    let is_in_use = all.iter().any(|other| other.place() == own.place());
    let mut earlier = all.into_iter().take_while(|other| is_in_use && other.place() != own.place());
    let message = "While the function ran, another call changed the records so that no case takes this one.";
    earlier
        .find(|&other| other.record_use().is_some() && call.is_taken_by(other))
        .or_else(|| call.look_up(own).map(|_| own))
        .or_else(|| call.next_behind(own, false))
        .ok_or_else(|| Error { code: "conflict", message: message.to_owned() })
}

impl Mocks {
    /// Makes the function's writes, all or none.
    #[doc(hidden)]
    pub fn finish(&mut self, computation: &Computation, returned: &MockResponse) -> Result<Finished, Error> {
        let mut nodes = Vec::new();
        let arguments = Arguments::read(&computation.arguments, &mut nodes)?
            .with_request_parts(&computation.request_parts);
        let (plan, name) = (&*self.plan, computation.decision.tool.as_str());
        let call =
            Call { plan, progress: &self.progress, name, tool: plan.tool(name), arguments: &arguments };
        let (decision, effects, counted) = computation.conclude(call, returned)?;
        self.progress.uncount(counted);
        Ok(self.progress.make(effects).map_or_else(|| Finished::Done(Box::new(decision)), Finished::Again))
    }
}
