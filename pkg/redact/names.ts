// Which names hold credentials. A name counts by how it ends, so `token_type` and `author` do not.

const ALONE = /^(auth|(proxy|x)?authorization|(set|session|auth)?cookies?|jwt|bearer|otp|totp)$/;
const ENDING = new RegExp(
  `(${[
    "pass(word|wd|phrase|code)(s|hash|confirm|confirmation)?",
    "secret(s|value|string)?",
    "credentials?",
    "(api|access|secret|private|auth|app|application|client|consumer|master|admin|account|service)keys?",
    "(subscription|signing|encryption|license|session|functions|role)key",
    "(access|refresh|auth|api|bearer|session)tokens",
    "(auth|authorization)header",
    "basicauth",
  ].join("|")})$`,
);
/** Before "token", these make it a place in a listing or a piece of text. */
const HARMLESS_TOKENS = new Set(
  `page paging pagination next prev previous continuation continue cursor marker scroll skip sync delta resume
   resumption change from since start end stop first last progress idempotency request per max min num input
   output eos bos pad unk sep cls mask base quote`.split(/\s+/),
);
/** Too common elsewhere to be taken for credentials outside a URL. */
const IN_QUERIES = /^(key|sig|pwd|pass|appid|(xamz|xgoog|oauth)?signature)$/;
/** Inside a credential's object, these describe it. */
const DESCRIBING =
  /^(id|type|kind|scheme|method|provider|status|name|label|title|description|format|symbol|scopes?|user(name)?|email|domain|path|in|expir.*|.+(at|id|type|url))$/;

/** Without letter case or separators, so that `X-Api-Key`, `x_api_key` and `xApiKey` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function isCredentialName(name: string): boolean {
  const plain = plainName(name.slice(name.lastIndexOf(".") + 1)).replace(/\d{1,2}$/, "");
  if (!plain.endsWith("token"))
    return ALONE.test(plain) || ENDING.test(plainName(name)) || ENDING.test(plain);
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
  const before = words.at(-2)?.toLowerCase() ?? "";
  return !HARMLESS_TOKENS.has(before) && !/(page|next|continuation|skip|delta|sync|tik)token$/.test(plain);
}

export function isQueryCredential(name: string): boolean {
  return IN_QUERIES.test(plainName(name));
}

export function describesCredential(name: string): boolean {
  return DESCRIBING.test(plainName(name)) && !/^[^a-z]*pat$/i.test(name);
}
