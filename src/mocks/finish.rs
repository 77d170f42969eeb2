//! Completes a call that a function answers, once the function has returned.

use super::answer::{Answer, answers_in_order};
use super::call::{Call, Decided};
use super::computation::Computation;
use super::conversation::Mocks;
use super::decision::{Decision, FilledParts};
use super::plan::Place;
use super::progress::Effects;
use crate::error::Error;
use crate::format::MockResponse;
use crate::matching::Arguments;

/// The result of finishing a function.
pub enum Finished {
    Done(Box<Decision>),
    /// Nothing was written, and this function must run next.
    Again(Box<Computation>),
}

impl Computation {
    /// The decision and effects of the response that the function `returned`. If the call had to start again, the
    /// third value is the case whose use must be taken back.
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

/// The answer that takes the call with the records as they are now. The use of `own` has already been counted, so
/// only its look-up is tried again.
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
        let plan = &*self.plan;
        let name = computation.decision.tool.as_str();
        let call =
            Call { plan, progress: &self.progress, name, tool: plan.tool(name), arguments: &arguments };
        let (decision, effects, counted) = computation.conclude(call, returned)?;
        self.progress.uncount(counted);
        Ok(self.progress.make(effects).map_or_else(|| Finished::Done(Box::new(decision)), Finished::Again))
    }
}
