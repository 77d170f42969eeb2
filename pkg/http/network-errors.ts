// The errors of Node's own fetch, which retry code tells apart by `cause.code`.

function caused(message: string, cause: string, fields: object = {}): TypeError {
  return new TypeError(message, { cause: Object.assign(new Error(cause), fields) });
}

export function fetchFailed(cause: string, fields?: object): TypeError {
  return caused("fetch failed", cause, fields);
}

export function connectionReset(): TypeError {
  return fetchFailed("read ECONNRESET", { errno: -104, code: "ECONNRESET", syscall: "read" });
}

export function headersTimeout(): TypeError {
  return fetchFailed("Headers Timeout Error", {
    name: "HeadersTimeoutError",
    code: "UND_ERR_HEADERS_TIMEOUT",
  });
}

export function bodyTerminated(): TypeError {
  return caused("terminated", "other side closed", { name: "SocketError", code: "UND_ERR_SOCKET" });
}

export function bodyTimeout(): TypeError {
  return caused("terminated", "Body Timeout Error", {
    name: "BodyTimeoutError",
    code: "UND_ERR_BODY_TIMEOUT",
  });
}

/** The message of what fetch threw, with that of its cause. */
export function failureText(thrown: unknown): string {
  const { message = String(thrown), cause } = Object(thrown) as Error;
  return [message, (cause as Error | undefined)?.message].filter(Boolean).join(": ");
}
