//! The plain objects that JavaScript hands in. Their fields are read directly, since serde's reader would bring
//! the printing of floats into the wasm for its error messages.

use js_sys::Array;
use toolmock::format::Layout;
use toolmock::http::{Request, RequestLayout};
use toolmock_analysis::evidence::FallbackUsed;
use toolmock_analysis::lint::SchemaMismatch;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Any of them. A field is taken as it is, since a conversion that threw would leave the engine locked.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Given;

    #[wasm_bindgen(method, getter)]
    fn method(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn url(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn headers(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn body(this: &Given) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn query(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn form(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter = inputSchema)]
    fn input_schema(this: &Given) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn indent(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn newline(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn colon(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn comma(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn end(this: &Given) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn step(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter = setIndex)]
    fn set_index(this: &Given) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn pointer(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Given) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn others(this: &Given) -> JsValue;
}

/// An HTTP request with every part as text.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
pub(crate) struct TextRequest {
    method: String,
    url: String,
    /// A name may repeat.
    headers: Vec<Header>,
    body: String,
}

#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
struct Header {
    name: String,
    value: String,
}

fn text(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn count(value: JsValue) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

fn items(list: JsValue) -> Vec<JsValue> {
    list.dyn_into::<Array>().map(|list| list.to_vec()).unwrap_or_default()
}

impl Given {
    /// From a `TextRequest`.
    pub(crate) fn request(&self) -> Request {
        let mut request = Request::new(&text(self.method()), &text(self.url())).body(text(self.body()));
        for header in items(self.headers()).into_iter().map(Self::from) {
            request = request.header(&text(header.name()), &text(header.value()));
        }
        request
    }

    pub(crate) fn layout(&self) -> RequestLayout {
        RequestLayout {
            query: items(self.query()).into_iter().map(text).collect(),
            form: self.form().is_truthy(),
            input_schema: self.input_schema().as_string(),
        }
    }

    pub(crate) fn json_layout(&self) -> Layout {
        Layout {
            indent: self.indent().as_string(),
            newline: self.newline().as_string(),
            colon: self.colon().as_string(),
            comma: self.comma().as_string(),
            end: self.end().as_string(),
        }
    }

    pub(crate) fn fallback(&self) -> FallbackUsed {
        FallbackUsed { step: self.step().as_string(), set_index: count(self.set_index()) }
    }

    pub(crate) fn mismatch(&self) -> SchemaMismatch {
        let others = count(self.others()).unwrap_or(0);
        SchemaMismatch { pointer: text(self.pointer()), message: text(self.message()), others }
    }
}
