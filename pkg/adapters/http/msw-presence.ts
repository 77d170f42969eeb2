// MSW and nock are both built on @mswjs/interceptors, which shows on the global object what it has replaced.

interface InterceptorGlobals {
  __MSW_INTERCEPTORS_REGISTRY?: Map<symbol, { readyState: string }>;
}

/** Whether MSW 3 or nock 15 is active. Those releases catch requests at the socket. */
export function isSocketInterceptorActive(): boolean {
  const registry = (globalThis as InterceptorGlobals).__MSW_INTERCEPTORS_REGISTRY;
  return registry?.get(Symbol.for("socket-interceptor"))?.readyState === "ACTIVE";
}

/** Whether any release of MSW is listening. MSW 2 keeps its fetch interceptor under a symbol of that name. */
export function isMswListening(): boolean {
  const isFetchInterceptor = ({ description = "" }: symbol) => /^fetch(-interceptor)?$/.test(description);
  return isSocketInterceptorActive() || Object.getOwnPropertySymbols(globalThis).some(isFetchInterceptor);
}
