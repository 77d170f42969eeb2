//! Why a call got its answer, or got none.

mod check;
mod condition;
mod group;
mod hint;
mod missing;
mod records;
mod stub_line;
mod text;
mod trace;
mod unrouted;

pub use check::{Check, CheckKind, describe};
pub use condition::argument_checks;
use serde::Serialize;
pub use trace::{CaseTrace, SetResult, SetTrace};

use crate::error::Error;
use crate::format::Route;
use crate::http::Request;
use crate::matching::Arguments;
use crate::mocks::{
    Decided, Decision, Mocks, Outcome, Refusal, Target, decide_arguments, decide_routed, route, url_of,
};
use crate::value::mask::Mask;

/// A decision, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// The answer.
    #[serde(flatten)]
    pub decision: Decision,
    /// Every set of the current step and of the conversation, in the order tried.
    pub trace: Vec<SetTrace>,
    /// The case that came closest, when none answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Nearest>,
    /// The same, for a person. Its wording may change in any release.
    pub text: String,
}

/// The case that came closest to answering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Nearest {
    /// The set's name.
    pub set: String,
    /// The set's index in the list that it came in.
    pub set_index: usize,
    /// The step whose list that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The case's index, from 0.
    pub case: usize,
    /// Where it was written, if it is a stub.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stub: Option<String>,
}

impl Mocks {
    /// The decision of [`decide`](Self::decide), and why.
    pub fn explain(&self, tool: &str, arguments: &str) -> Result<Explanation, Error> {
        explain_call(self, tool, arguments, Mask::NONE, Mask::NONE)
    }

    /// Like [`explain`](Self::explain), for the tool whose `request` fits.
    pub fn explain_request(&self, request: &Request) -> Result<Explanation, Error> {
        explain_request(self, request, Mask::NONE, Mask::NONE)
    }
}

/// `mask` hides values in the text and the trace, but not in the decision. A value that `credentials` would hide is
/// left out of the suggested `mocks.on` line.
pub fn explain_call(
    mocks: &Mocks,
    tool: &str,
    arguments: &str,
    mask: Mask<'_>,
    credentials: Mask<'_>,
) -> Result<Explanation, Error> {
    let mut nodes = Vec::new();
    let arguments = Arguments::read(arguments, &mut nodes)?;
    let mut explanation = call(mocks, tool, &arguments, mask)?;
    if explanation.decision.outcome == Outcome::Blocked {
        explanation.text.extend(stub_line::for_call(mocks, tool, &arguments, [mask, credentials]));
    }
    Ok(explanation)
}

fn call(mocks: &Mocks, tool: &str, arguments: &Arguments<'_>, mask: Mask<'_>) -> Result<Explanation, Error> {
    let Decided { answer, decision, .. } = decide_arguments(&mocks.plan, &mocks.progress, tool, arguments)?;
    let trace = trace::sets(mocks, tool, answer, arguments, mask);
    let nearest = trace::nearest(&trace).filter(|_| decision.case.is_none());
    let text = text::write(mocks, &decision, &trace, nearest, arguments, mask);
    let nearest = nearest.map(|(set, case)| Nearest {
        set: set.set.clone(),
        set_index: set.set_index,
        step: set.step.clone(),
        case: case.case,
        stub: set.stub.clone(),
    });
    Ok(Explanation { decision, trace, nearest, text })
}

pub fn explain_request(
    mocks: &Mocks,
    request: &Request,
    mask: Mask<'_>,
    credentials: Mask<'_>,
) -> Result<Explanation, Error> {
    let masks = [mask, credentials];
    let routed = route(&mocks.plan, &mocks.progress, request)?;
    let mut nodes = Vec::new();
    let arguments = routed.arguments.read(&mut nodes)?;
    let mut explanation = if let Target::Tool = routed.target {
        call(mocks, &routed.name, &arguments, mask)?
    } else {
        let Decided { decision, .. } = decide_routed(&mocks.plan, &mocks.progress, &routed)?;
        let url = url_of(request)?;
        let mut text = match &routed.target {
            Target::Refused(refusal) => unrouted::refused(refusal, request.method(), &url, mask),
            _ if decision.outcome == Outcome::Blocked => {
                unrouted::text(&mocks.plan, request.method(), &url, mask)
            }
            _ => "No tool's \"request\" fits it, so the policy of its origin decides.".to_owned(),
        };
        text.extend(text::dropped_stubs(mocks, |tool| is_route_of(tool, request)));
        Explanation { decision, trace: Vec::new(), nearest: None, text }
    };
    for (tool, arguments) in &routed.also_tried {
        let other = call(mocks, &tool.name, &arguments.read(&mut Vec::new())?, mask)?;
        explanation.text.push_str(&text::shared_route(&tool.name, trace::nearest(&other.trace)));
    }
    if explanation.decision.outcome == Outcome::Blocked {
        explanation.text.extend(match routed.target {
            Target::Tool => stub_line::for_call(mocks, &routed.name, &arguments, masks),
            Target::Unrouted(_) | Target::Refused(Refusal::NearMiss(..)) => {
                stub_line::for_unrouted(mocks, &routed, masks)
            }
            Target::Refused(_) => None,
        });
    }
    Ok(explanation)
}

/// Whether `tool` is the name of a route that fits the request. A tool that a stub made is named by its route.
fn is_route_of(tool: &str, request: &Request) -> bool {
    Route::parse(tool).ok().zip(url_of(request).ok()).is_some_and(|(route, url)| {
        route.method == request.method() && route.fits_host(&url) && route.path_values(url.path()).is_some()
    })
}
