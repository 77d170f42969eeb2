// A booking agent's two steps, with the model left out. Nothing here knows about mocks.

const ATTEMPTS = 3;

/** Tries again after any failure. That is safe for a look-up. */
async function withRetries(fetch, path, init) {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(`https://clinic.example${path}`, init);
      if (!response.ok) throw new Error(`The clinic answered ${response.status}.`);
      return await response.json();
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
    }
  }
}

async function bookFirstSlot(fetch, patient, headers) {
  const [slot] = await withRetries(fetch, "/slots");
  const { id } = await withRetries(fetch, "/bookings", {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ patient, slot }),
  });
  return `Booked as ${id}.`;
}

/** Before the fix: when the reply to a booking is lost, the retry makes a second one. */
export function before(fetch, { patient }) {
  return bookFirstSlot(fetch, patient, {});
}

/** After it: every attempt carries the same key, so the clinic knows a repeat. */
export function after(fetch, { patient, requestId }) {
  return bookFirstSlot(fetch, patient, { "idempotency-key": requestId });
}
